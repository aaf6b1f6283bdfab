// nauty and Traces as references and peers. Their headers define many short macros, so include this one last.
#pragma once

#include "support/partition.hpp"
#include "support/test_graph.hpp"

#include <nausparse.h>
#include <traces.h>

namespace cellsplit::test {

// Borrows the graph's rows.
sparsegraph sparsegraph_of(const TestGraph& graph);

// These refine in place, ignore labels and colors, and return the number of cells.

// Traces' refine_tr, for simple undirected graphs.
int refine_with_traces(const TestGraph& graph, Partition& partition);

// nauty's refine_sg. In a digraph it counts arcs in one direction only.
int refine_with_nauty(const TestGraph& graph, Partition& partition);

}  // namespace cellsplit::test
