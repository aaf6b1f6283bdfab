#include "cpu/partition.hpp"

#include <algorithm>
#include <numeric>

#include "cpu/parallel.hpp"
#include "cpu/sort.hpp"

namespace cellsplit {
namespace {

constexpr int kUnseen = -1;

// Fills `starts` with the cells' starts and then n, and returns how many cells there are.
int list_cells(const Host& host, const int* ptn, int n, int* starts) {
  starts[0] = 0;
  if (n == 0) return 0;
  const size_t gaps = ptn != nullptr ? n - 1 : 0;
  const auto is_boundary = [ptn](size_t p) { return static_cast<uint32_t>(ptn[p] == 0); };
  const size_t boundaries = parallel_sum(host, gaps, kLightGrain, is_boundary);
  if (boundaries > 0) {
    parallel_scan(host, gaps, is_boundary, [&](size_t p, uint64_t before) {
      if (is_boundary(p) != 0) starts[before + 1] = static_cast<int>(p + 1);
    });
  }
  starts[boundaries + 1] = n;
  return static_cast<int>(boundaries + 1);
}

}  // namespace

void HostPartition::load(Host& host, int vertex_count, const int* given_lab, const int* given_ptn,
                         HostArray<int>& starts) {
  n = vertex_count;
  lab.reset(host, n);
  vertices.reset(host, n);
  cells.reset(host, n);
  starts.reset(host, size_t{1} + n);
  cell_count = list_cells(host, given_ptn, n, starts.data());

  parallel_ranges(host, n, kLightGrain, [&](size_t begin, size_t end, int /*worker*/) {
    std::fill(&vertices[begin], vertices.data() + end, Vertex{kUnseen, kUnseen});
    std::fill(&cells[begin], cells.data() + end, Cell{});
    if (given_lab == nullptr) return std::iota(&lab[begin], lab.data() + end, static_cast<int>(begin));
    std::copy(given_lab + begin, given_lab + end, &lab[begin]);
  });

  std::atomic<int> singletons = 0;
  parallel_ranges(host, n, kLightGrain, [&](size_t begin, size_t end, int /*worker*/) {
    const int* next = std::upper_bound(starts.data(), &starts[cell_count], static_cast<int>(begin));
    int found = 0;
    for (size_t p = begin; p < end; ++next) {
      const int start = next[-1];
      const int size = *next - start;
      if (std::cmp_equal(p, start)) cells[p].size = size;
      found += static_cast<int>(size == 1);
      for (const size_t stop = std::min<size_t>(*next, end); p < stop; ++p) {
        const auto v = static_cast<size_t>(lab[p]);
        if (v < vertices.size()) vertices[v] = {start, size > 1 ? static_cast<int>(p) : kSingleton};
      }
    }
    if (found > 0) singletons += found;
  });
  live_vertices = n - singletons;
  if (parallel_sum(host, n, kLightGrain, [&](size_t v) { return vertices[v].cell == kUnseen; }) > 0)
    require_permutation(given_lab, n);
}

// Sorts, in a copy of `lab`, the cells that start in [begin, end).
void HostPartition::sort_cells(size_t begin, size_t end, int* out) {
  int live = 0;
  for (size_t p = begin; p < end; ++p) live += cells[p].size > 1 ? cells[p].size : 0;
  constexpr int kDealingBeatsSorting = 12;
  if (live <= n / kDealingBeatsSorting) {
    for (size_t p = begin; p < end && live > 0; ++p) {
      if (cells[p].size > 1) sort_row(out + p, cells[p].size);
    }
    return;
  }
  // Dealing all vertices out in ascending order sorts the cells at once.
  for (size_t v = 0; v < vertices.size(); ++v) {
    const auto [start, place] = vertices[v];
    if (start - begin < end - begin && place != kSingleton)
      out[start + cells[start].touched++] = static_cast<int>(v);
  }
  for (size_t p = begin; p < end; ++p) cells[p].touched = 0;
}

void HostPartition::store_lab(const Host& host, int* out) {
  if (cell_count == 1)
    return parallel_for(host, n, kLightGrain, [out](size_t p) { out[p] = static_cast<int>(p); });
  parallel_copy(host, out, lab.data(), lab.size() * sizeof(int));
  if (live_vertices == 0) return;
  const size_t parts = std::clamp<size_t>(n / grain_of(host, kLightGrain), 1, host.threads);
  parallel_for(host, parts, 1,
               [&](size_t part) { sort_cells(n * part / parts, n * (part + 1) / parts, out); });
}

void HostPartition::store(const Host& host, const PartitionOutput& output) {
  if (n == 0) return;
  if (output.lab != nullptr) store_lab(host, output.lab);
  if (output.ptn != nullptr) {
    parallel_for(host, n - 1, kLightGrain,
                 [&](size_t p) { output.ptn[p] = static_cast<int>(cells[p + 1].size == 0); });
    output.ptn[n - 1] = 0;
  }
  if (output.cells != nullptr) {
    const auto starts_cell = [&](size_t p) { return cells[p].size > 0; };
    parallel_scan(host, n, starts_cell, [&](size_t p, uint64_t before) {
      output.cells[lab[p]] = static_cast<int>(before) - (starts_cell(p) ? 0 : 1);
    });
  }
}

}  // namespace cellsplit
