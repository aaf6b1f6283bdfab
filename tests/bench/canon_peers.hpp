// Races Traces and bliss for canonical forms. They often never finish, so each run is a process of its own.
#pragma once

#include <string>
#include <vector>

#include "support/test_graph.hpp"

namespace cellsplit::test {

constexpr int kPeerLimitSeconds = 10;

// What two tools can be compared by, summed over the graphs of one input.
struct GroupSummary {
  int64_t orbits = 0;
  double log10_order = 0;
};

struct Race {
  const std::vector<TestGraph>* graphs = nullptr;  // simple and undirected
  bool prefers_traces = false;                     // bliss counts only if Traces does not finish
};

struct Winner {
  std::string name;                    // empty if neither finished
  double seconds = kPeerLimitSeconds;  // 0 if one crashed and the other did not finish
  GroupSummary group;
};

// Uses up to half of the cores, and starts the races in the given order.
std::vector<Winner> run_races(const std::vector<Race>& races);

}  // namespace cellsplit::test
