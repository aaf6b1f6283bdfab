#pragma once

#include "canon/symmetries.hpp"
#include "graph/graph.hpp"
#include "watch.hpp"

namespace cellsplit {

// A graph's automorphism group. See cellsplit_group_view.
struct Group {
  Group(Graph& graph, const Watch& watch);

  Symmetries symmetries;
  std::vector<size_t> generator_starts;
  std::vector<int> orbits;
  int orbit_count = 0;
};

}  // namespace cellsplit
