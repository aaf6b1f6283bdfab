#include "support/partition.hpp"

#include <algorithm>
#include <numeric>

namespace cellsplit::test {

int Partition::cell_count() const { return static_cast<int>(std::ranges::count(ptn, 0)); }

std::vector<int> Partition::cells() const {
  std::vector<int> cell_of(lab.size(), -1);
  int cell = 0;
  for (size_t i = 0; i < lab.size(); ++i) {
    cell_of.at(lab[i]) = cell;
    if (ptn[i] == 0) ++cell;
  }
  return cell_of;
}

Partition unit_partition(int vertices) {
  Partition unit{std::vector<int>(vertices), std::vector<int>(vertices, 1)};
  std::iota(unit.lab.begin(), unit.lab.end(), 0);
  if (vertices > 0) unit.ptn.back() = 0;
  return unit;
}

Partition partition_of(const std::vector<int>& cells) {
  Partition result = unit_partition(static_cast<int>(cells.size()));
  std::ranges::stable_sort(result.lab, {}, [&](int v) { return cells[v]; });
  for (size_t i = 0; i + 1 < cells.size(); ++i) {
    result.ptn[i] = cells[result.lab[i]] == cells[result.lab[i + 1]] ? 1 : 0;
  }
  return result;
}

std::vector<int> unordered(const std::vector<int>& cells) {
  if (cells.empty()) return {};
  std::vector<int> new_number(std::ranges::max(cells) + 1, -1);
  std::vector<int> result = cells;
  int seen = 0;
  for (int& cell : result) {
    if (new_number.at(cell) < 0) new_number[cell] = seen++;
    cell = new_number[cell];
  }
  return result;
}

}  // namespace cellsplit::test
