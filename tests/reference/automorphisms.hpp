// Isomorphisms and automorphism groups of graphs of every kind, by brute force and by nauty.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <tuple>
#include <vector>

#include "reference/permutation_group.hpp"
#include "support/test_graph.hpp"

namespace cellsplit::test {

// A graph apart from how it is stored: the colors, and (from, to, label) in ascending order.
struct Drawing {
  std::vector<uint64_t> colors;
  std::vector<std::tuple<int, int, uint64_t>> arcs;

  auto operator<=>(const Drawing&) const = default;
};

Drawing drawing_of(const TestGraph& graph);

// Vertex v becomes new_name[v].
Drawing drawing_of(const TestGraph& graph, const Permutation& new_name);

bool is_isomorphism(const TestGraph& first, const TestGraph& second, const std::vector<int>& mapping);

struct ReferenceGroup {
  std::vector<int> orbits;  // the lowest vertex of each vertex's orbit
  std::string order;
};

// These two try every permutation.
Drawing least_drawing(const TestGraph& graph);
ReferenceGroup group_by_brute_force(const TestGraph& graph);

ReferenceGroup group_by_nauty(const TestGraph& graph);

// Such as "3 vertices; 0>1 1>2:7; colors 0 0 5".
std::ostream& operator<<(std::ostream& out, const Drawing& drawing);

}  // namespace cellsplit::test
