// cellsplit_refine with its outputs in one value.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "support/handles.hpp"
#include "support/partition.hpp"

namespace cellsplit::test {

struct Refinement {
  Partition partition;
  std::vector<int> cells;
  std::string hash;
  cellsplit_refine_stats stats;

  // Compares all that is promised to be the same wherever and however the call ran.
  bool operator==(const Refinement& other) const {
    return partition == other.partition && cells == other.cells && hash == other.hash &&
           stats.cells == other.stats.cells && stats.rounds == other.stats.rounds;
  }
};

// Starts from the colors.
Refinement refined(cellsplit_graph* graph, cellsplit_refine_options options = {});

Refinement refined_below(const Partition& start, cellsplit_graph* graph,
                         cellsplit_refine_options options = {});

std::ostream& operator<<(std::ostream& out, const Refinement& refinement);

}  // namespace cellsplit::test
