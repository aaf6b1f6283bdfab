// Simple undirected graphs of up to 16 vertices, as rows of bits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/rows.hpp"

namespace cellsplit {

constexpr int kMostSmallVertices = 16;

struct SmallGraph {
  int vertices = 0;
  std::array<uint16_t, kMostSmallVertices> rows{};  // bit w of rows[v] is the edge v-w
};

// The same arcs, each the other way round.
SmallGraph transposed(const SmallGraph& graph);

// Nothing if the view, which is in host memory, is too large or invalid, or has a loop, a parallel arc, an
// arc without its reverse, or a label or color other than 0. Its `directed` flag plays no part.
std::optional<SmallGraph> as_small_graph(const GraphView& view);

constexpr size_t kSmallArcRoom = size_t{kMostSmallVertices} * kMostSmallVertices;

// Writes CSR with ascending rows. `neighbors` must have room for kSmallArcRoom, however few arcs there are.
void list_small_rows(const SmallGraph& graph, size_t* starts, int* neighbors);

}  // namespace cellsplit
