#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "graph/graph.hpp"

namespace cellsplit {

using QuotientArcSink = std::function<void(int from, int to, uint64_t label, uint64_t count)>;

// Gives `add_arc` the arcs of the quotient graph in ascending order, and returns the cell sizes. The
// partition is in host memory. Fails unless it is equitable.
std::vector<int> trace_quotient(Graph& graph, const int* lab, const int* ptn, const QuotientArcSink& add_arc);

}  // namespace cellsplit
