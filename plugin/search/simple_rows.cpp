#include "search/simple_rows.hpp"

#include <algorithm>

#include "graph/host_rows.hpp"

namespace cellsplit {

bool SimpleRows::adopt(Host& host, const GraphView& view) {
  if (view.directed || view.labels != nullptr || view.colors != nullptr || view.degrees == nullptr)
    return false;
  const int n = view.vertices;
  offsets_.reset(host, size_t{1} + n);
  cursors_.reset(host, n);
  size_t arcs = 0;
  int max_degree = 0;
  bool has_gaps = false;
  for (int v = 0; v < n; ++v) {
    const int degree =
        view.starts[v] == arcs && view.degrees[v] >= 0 ? view.degrees[v] : checked_degree(view, v);
    has_gaps |= view.starts[v] != arcs;
    max_degree = std::max(max_degree, degree);
    offsets_[v] = std::exchange(arcs, arcs + degree);
  }
  if (max_degree >= n) return false;
  offsets_[n] = arcs;
  targets_.reset(host, arcs + 1);
  targets_[arcs] = -1;  // stops a match that runs past the last row
  rows_ = {.vertices = n,
           .max_degree = max_degree,
           .arcs = arcs,
           .offsets = offsets_.data(),
           .targets = targets_.data()};

  if (!has_gaps) {
    std::copy_n(view.neighbors, arcs, targets_.data());
    if (ascends_and_is_symmetric()) return true;
  }
  return transpose(view) && ascends_and_is_symmetric();
}

// For a symmetric graph this sorts the rows. Returns false if they do not fit.
bool SimpleRows::transpose(const GraphView& view) {
  const int n = rows_.vertices;
  for (int v = 0; v < n; ++v) cursors_[v] = &targets_[offsets_[v]];
  for (int v = 0; v < n; ++v) {
    for (size_t arc = view.starts[v], end = arc + view.degrees[v]; arc < end; ++arc) {
      const int neighbor = view.neighbors[arc];
      if (neighbor < 0 || neighbor >= n || cursors_[neighbor] == &targets_[offsets_[neighbor + 1]])
        return false;
      *cursors_[neighbor]++ = v;
    }
  }
  return true;
}

// In such rows, the lower neighbors of a vertex name it in the order in which it names them. A cursor
// marks the first entry whose mirror image has not been met.
bool SimpleRows::ascends_and_is_symmetric() {
  const int n = rows_.vertices;
  for (int v = 0; v < n; ++v) cursors_[v] = &targets_[offsets_[v]];
  for (int v = 0; v < n; ++v) {
    const int* end = &targets_[offsets_[v + 1]];
    if (cursors_[v] > end) return false;
    int previous = v;
    for (const int* entry = cursors_[v]; entry != end; ++entry) {
      const int neighbor = *entry;
      if (neighbor <= previous || neighbor >= n || *cursors_[neighbor]++ != v) return false;
      previous = neighbor;
    }
  }
  return true;
}

}  // namespace cellsplit
