// Neighbor counts: checks a call, and runs it where it is fastest.
#pragma once

#include "common/count.hpp"
#include "graph/graph.hpp"

namespace cellsplit {

void count_dense(Graph& graph, const CountJob& job, const DenseCounts& out);
void count_sparse(Graph& graph, const CountJob& job, const CountLists& out);

}  // namespace cellsplit
