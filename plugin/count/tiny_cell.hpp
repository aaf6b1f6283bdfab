// Most calls of a refinement loop take one cell of a few vertices, and spend their time waiting for its rows.
// The processor overlaps that wait with the next calls only if few instructions lie between them. So these
// shortcuts are inlined into the entry points, and leave anything unusual, bad input included, to the general
// path.
#pragma once

#include <algorithm>
#include <span>

#include "cpu/count.hpp"
#include "graph/graph.hpp"

namespace cellsplit {

constexpr unsigned kTinyCell = 8;

// Whether the cell is sound, has 1 to kMost vertices, and is for the host to count.
template <unsigned kMost = kTinyCell>
[[gnu::always_inline]] inline bool is_tiny(const Graph& graph, const int* lab, const LabRange& cell,
                                           const void* result) {
  const Context& context = graph.context();
  if (context.backend() == Backend::cuda || !graph.is_on_host()) return false;
  if (!context.is_known_host_array(lab) || !context.is_known_host_array(result)) return false;
  const unsigned n = graph.vertices();
  const unsigned begin = cell.begin;
  const unsigned end = cell.end;
  if (end - begin - 1 >= kMost || begin >= n || end > n) return false;
  if (static_cast<unsigned>(lab[begin]) >= n) return false;
  for (size_t i = begin + 1; kMost > 1 && i < end; ++i) {
    if (static_cast<unsigned>(lab[i]) >= n) return false;
    for (size_t j = begin; j < i; ++j) {
      if (lab[j] == lab[i]) return false;
    }
  }
  return true;
}

[[gnu::always_inline]] inline void add_tiny(Graph& graph, const int* lab, LabRange cell, unsigned* counts) {
  const Rows& rows = graph.listed().rows;
  for (const int v : members(lab, cell)) add_row(row_of(rows, v), counts);
}

// Returns false, having done nothing, if the rows are too long.
[[gnu::always_inline]] inline bool try_list_tiny(Graph& graph, const int* lab, LabRange cell,
                                                 const CountLists& out) {
  const Rows& rows = graph.listed().rows;
  MergedRows merged;
  const std::optional<std::span<const int>> targets =
      cell.size() == 1 ? row_of(rows, lab[cell.begin]) : merged.merge(rows, members(lab, cell));
  if (!targets || targets->size() > out.capacity) return false;
  out.ends[0] = list_runs(*targets, out.entries);
  return true;
}

}  // namespace cellsplit
