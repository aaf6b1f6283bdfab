#pragma once

#include "cpu/partition.hpp"

namespace cellsplit {

// The exact check on the host: compares each vertex's row with that of the first vertex in its cell.
class RowComparer {
 public:
  // Whether the positions [begin, end) pass. Neighbors' cells are read from `names` if given.
  bool cells_agree(Host& host, const Rows& rows, const HostPartition& partition, const int* names, int begin,
                   int end);

  struct Slot {
    uint64_t key;
    uint32_t expected;  // in each row; 0 marks a free slot
    uint32_t seen;      // in all rows so far
  };

 private:
  HostArray<Slot> tables_;  // one for each thread
};

}  // namespace cellsplit
