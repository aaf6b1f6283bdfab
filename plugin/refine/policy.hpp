// Where a refinement should run. The figures are rough: they only have to rank choices that are far apart.
#pragma once

#include "common/refiner.hpp"
#include "graph/graph.hpp"

namespace cellsplit {

// How much sooner the device would finish a typical refinement of this graph.
double seconds_saved_on_device(const Graph& graph);

// A small graph's first round takes the host less time than a launch, and shows whether the next ones will be
// large enough for the device.
bool should_start_on_host(const Graph& graph);

// How long a run should bear rounds that suit the other side. It moves once they have cost as much as moving
// does, so it takes at most about twice as long as if it had known the rounds ahead.
Stint stint_before_moving(const Graph& graph, bool on_device);

}  // namespace cellsplit
