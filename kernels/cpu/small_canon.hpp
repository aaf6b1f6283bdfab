#pragma once

#include "cpu/small_graph.hpp"

namespace cellsplit {

// Returns the canonical graph, whose vertex i is vertex lab[i] of the given one. Allocates nothing.
// Stored forms depend on every choice made here, so a change needs a new version of the form.
SmallGraph canonize_small_graph(const SmallGraph& graph, int* lab);

}  // namespace cellsplit
