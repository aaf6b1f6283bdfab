#pragma once

#include <cstdint>
#include <span>

#include "common/count.hpp"
#include "common/host_array.hpp"

namespace cellsplit {

// What the cells of a call cover.
struct Coverage {
  LabRange hull;
  size_t members;
};

// Fails, naming the cell, unless each is a range within [0, vertices].
Coverage check_ranges(std::span<const LabRange> cells, int vertices);

class CellChecker {
 public:
  explicit CellChecker(Host& host) : host_(host) {}

  // Fails, naming the place in `lab`, on a vertex that is out of range or occurs twice.
  void check(const int* lab, std::span<const LabRange> cells, int vertices);

 private:
  Host& host_;
  HostArray<uint64_t> seen_;  // a bitmap, clear between calls
};

}  // namespace cellsplit
