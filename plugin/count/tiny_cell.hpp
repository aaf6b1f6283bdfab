// Most calls of a refinement loop take one cell of a few vertices, and are over in the time that the general
// path needs to weigh them. These shortcuts return false, having done nothing, for any other call or a bad
// one.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "cpu/count.hpp"
#include "graph/graph.hpp"

namespace cellsplit {

constexpr int kTinyCell = 8;

// The cell's vertices if it is tiny and sound, and the host is to count it; otherwise none.
[[gnu::always_inline]] inline std::span<const int> tiny_cell(Graph& graph, const CountJob& job,
                                                             Memory result_memory) {
  if (job.cells.size() != 1 || job.method != CountMethod::automatic || job.lab_memory != Memory::host ||
      result_memory != Memory::host || graph.context().backend() == Backend::cuda || !graph.is_on_host()) {
    return {};
  }
  const auto [begin, end] = job.cells[0];
  if (begin < 0 || end <= begin || end > graph.vertices() || end - begin > kTinyCell) return {};
  graph.context().require_array(job.lab, end, Memory::host, "lab");
  for (int i = begin; i < end; ++i) {
    if (job.lab[i] < 0 || job.lab[i] >= graph.vertices()) return {};
    for (int j = begin; j < i; ++j) {
      if (job.lab[j] == job.lab[i]) return {};
    }
  }
  return {job.lab + begin, job.lab + end};
}

[[gnu::always_inline]] inline bool try_count_tiny(Graph& graph, const CountJob& job, const DenseCounts& out) {
  const std::span<const int> cell = tiny_cell(graph, job, out.memory);
  if (cell.empty()) return false;
  const Rows& rows = graph.listed().rows;
  graph.context().require_array(out.counts, rows.vertices, Memory::host, "counts");
  if (!out.accumulate) std::fill_n(out.counts, rows.vertices, 0);
  for (const int v : cell) add_row(row_of(rows, v), out.counts);
  return true;
}

[[gnu::always_inline]] inline bool try_list_tiny(Graph& graph, const CountJob& job, const CountLists& out) {
  const std::span<const int> cell = tiny_cell(graph, job, out.memory);
  if (cell.empty()) return false;
  const Rows& rows = graph.listed().rows;
  MergedRows merged;
  const std::optional<std::span<const int>> targets =
      cell.size() == 1 ? row_of(rows, cell[0]) : merged.merge(rows, cell);
  if (!targets || targets->size() > out.capacity) return false;
  graph.context().require_array(out.entries, out.capacity, Memory::host, "entries");
  out.ends[0] = list_runs(*targets, out.entries);
  return true;
}

}  // namespace cellsplit
