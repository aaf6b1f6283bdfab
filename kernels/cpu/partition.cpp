#include "cpu/partition.hpp"

#include <algorithm>

#include "cpu/parallel.hpp"
#include "cpu/sort.hpp"

namespace cellsplit {

void HostPartition::load(Host& host, int vertex_count, const int* given_lab, const int* given_ptn,
                         HostArray<int>& starts) {
  n = vertex_count;
  lab.reset(host, n);
  vertices.reset(host, n);
  cells.reset(host, n);
  starts.reset(host, size_t{1} + n);

  constexpr int kUnseen = -1;
  const auto starts_cell = [&](size_t p) {
    return p == 0 || (given_ptn != nullptr && given_ptn[p - 1] == 0);
  };
  cell_count = static_cast<int>(parallel_scan(host, n, starts_cell, [&](size_t p, uint64_t before) {
    if (starts_cell(p)) starts[before++] = static_cast<int>(p);
    lab[p] = static_cast<int>(before - 1);  // the cell's number, until the next loop
    vertices[p].cell = kUnseen;
  }));
  starts[cell_count] = n;

  live_vertices = static_cast<int>(parallel_sum(host, n, kLightGrain, [&](size_t position) {
    const int p = static_cast<int>(position);
    const int start = starts[lab[p]];
    const int size = starts[lab[p] + 1] - start;
    const int v = lab[p] = given_lab != nullptr ? given_lab[p] : p;
    cells[p] = {.size = p == start ? size : 0, .touched = 0};
    if (v >= 0 && v < n) vertices[v] = {.cell = start, .place = size > 1 ? p : kSingleton};
    return size > 1;
  }));
  if (parallel_find(host, n, kLightGrain, [&](size_t v) { return vertices[v].cell == kUnseen; }) <
      vertices.size()) {
    require_permutation(given_lab, n);
  }
}

void HostPartition::store(const Host& host, const PartitionOutput& output) const {
  if (output.lab != nullptr) {
    parallel_for(host, n, kLightGrain / 4, [&](size_t p) {
      const int size = cells[p].size;
      int* out = output.lab + p;
      if (size == 1) *out = lab[p];
      if (size <= 1) return;
      constexpr int kScanBeatsSort = 32;
      if (size <= n / kScanBeatsSort) {
        std::copy_n(&lab[p], size, out);
        return sort_row(out, size);
      }
      for (int v = 0, found = 0; found < size; ++v) {
        out[found] = v;
        found += static_cast<int>(vertices[v].cell == static_cast<int>(p));
      }
    });
  }
  if (output.ptn != nullptr) {
    parallel_for(host, n, kLightGrain, [&](size_t p) {
      output.ptn[p] = static_cast<int>(p + 1 < cells.size() && cells[p + 1].size == 0);
    });
  }
  if (output.cells != nullptr) {
    const auto starts_cell = [&](size_t p) { return cells[p].size > 0; };
    parallel_scan(host, n, starts_cell, [&](size_t p, uint64_t before) {
      output.cells[lab[p]] = static_cast<int>(before) - (starts_cell(p) ? 0 : 1);
    });
  }
}

}  // namespace cellsplit
