// Color refinement by its definition: every vertex in every round, with maps and no hashing.
#pragma once

#include <climits>
#include <vector>

#include "support/test_graph.hpp"

namespace cellsplit::test {

// Row k numbers the cells after round k, by first appearance. Row 0 separates the `start` cells, colors and
// loops. Rounds that split nothing have no row.
std::vector<std::vector<int>> weisfeiler_leman(const TestGraph& graph, const std::vector<int>& start = {},
                                               int max_rounds = INT_MAX);

bool is_equitable_by_definition(const TestGraph& graph, const std::vector<int>& cells);

// Numbers the graphs so that two are equal when they have as many vertices of each color after the rounds.
std::vector<int> weisfeiler_leman_classes(const std::vector<TestGraph>& graphs, int max_rounds = INT_MAX);

}  // namespace cellsplit::test
