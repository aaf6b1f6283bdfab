// Vertex invariants, which tell apart vertices of a regular graph that refinement cannot. When each applies
// depends on sizes alone, or the form would not be canonical.
#pragma once

#include "canon/piece.hpp"

namespace cellsplit {

// Short cycles near each vertex, seen in the layers of the ball around it that `budget` arcs reach.
std::vector<uint64_t> ball_invariants(const Effort& effort, const Rows& rows, std::span<const int> vertices,
                                      size_t budget);

// Whether balls of this budget are cheap enough for that many vertices, and can differ at all.
bool balls_are_affordable(const Rows& rows, size_t vertices, size_t budget);

// The triangles among each vertex's neighbors, which differ even in most strongly regular graphs.
std::vector<uint64_t> clique_invariants(const Effort& effort, const Rows& rows,
                                        std::span<const int> vertices);

bool cliques_are_affordable(const Rows& rows, size_t vertices, size_t degree);

}  // namespace cellsplit
