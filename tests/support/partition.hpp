// nauty's lab/ptn pair, and ways to compare partitions.
#pragma once

#include <vector>

namespace cellsplit::test {

struct Partition {
  std::vector<int> lab;
  std::vector<int> ptn;

  bool operator==(const Partition&) const = default;

  [[nodiscard]] int cell_count() const;

  // The number of each vertex's cell, counted from 0 in cell order.
  [[nodiscard]] std::vector<int> cells() const;
};

// All vertices in one cell.
Partition unit_partition(int vertices);

// Cells ascend by number, and vertices ascend inside each.
Partition partition_of(const std::vector<int>& cells);

// Renumbers non-negative cell numbers by first appearance: equal results mean the same cells in any order.
std::vector<int> unordered(const std::vector<int>& cells);

}  // namespace cellsplit::test
