#pragma once

#include <climits>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "common/host_array.hpp"
#include "common/rows.hpp"

namespace cellsplit {

using LabeledArcs = std::vector<std::pair<int, uint64_t>>;

// Room for one thread to sort rows.
struct RowScratch {
  std::vector<int> targets;
  LabeledArcs labeled;
};

// The arrays behind Rows in host memory.
struct HostRows {
  HostArray<size_t> offsets;
  HostArray<int> targets;
  HostArray<uint64_t> labels;  // the caller's, if any; parallel arcs ascend by label
  HostArray<uint32_t> kinds;
  Rows rows;

  // Sizes the arrays from the degrees, and points `rows` at them.
  void lay_out(Host& host, int vertices, const int* degrees);

  // By target, then by label.
  void sort_row_of(size_t v, RowScratch& spare);

  [[nodiscard]] uint64_t label(size_t arc) const { return labels.empty() ? 0 : labels[arc]; }

  // The end of the parallel arcs that start at `arc`, in a row that ends at `row_end`.
  [[nodiscard]] size_t run_end(size_t arc, size_t row_end) const {
    const int target = targets[arc];
    while (++arc < row_end && targets[arc] == target) {
    }
    return arc;
  }
};

// The rows as the caller listed them, but sorted, and what they hold.
struct ListedRows : HostRows {
  uint64_t loops = 0;
  bool has_parallel_arcs = false;
};

// Far above any array that fits in memory, and low enough that sums of offsets cannot overflow.
constexpr size_t kMaxOffset = size_t{1} << 48;

inline bool has_valid_extent(const GraphView& view, size_t v) {
  if (view.degrees != nullptr)
    return view.degrees[v] >= 0 && (view.starts[v] < kMaxOffset || view.degrees[v] == 0);
  return view.starts[v] < kMaxOffset && view.starts[v + 1] - view.starts[v] <= INT_MAX;
}

inline int degree_in(const GraphView& view, size_t v) {
  return view.degrees != nullptr ? view.degrees[v] : static_cast<int>(view.starts[v + 1] - view.starts[v]);
}

[[noreturn]] void fail_on_extent(const GraphView& view, size_t v);

// How many neighbors the view lists for a vertex. Fails on a negative or impossible number.
inline int checked_degree(const GraphView& view, size_t v) {
  if (!has_valid_extent(view, v)) fail_on_extent(view, v);
  return degree_in(view, v);
}

inline int checked_neighbor(const GraphView& view, size_t v, size_t arc) {
  const int neighbor = view.neighbors[arc];
  if (neighbor < 0 || neighbor >= view.vertices) {
    fail(Status::invalid_graph, "vertex ", v, " lists the neighbor ", neighbor, " (at index ", arc,
         "), which is out of range for ", view.vertices, " vertices");
  }
  return neighbor;
}

// Checks and copies a view in host memory. Labels that are all zero are dropped.
ListedRows copy_view(Host& host, const GraphView& view);

// Fails, naming an arc, unless each arc has a mirror image with the same label.
void require_undirected(const Host& host, const ListedRows& listed);

}  // namespace cellsplit
