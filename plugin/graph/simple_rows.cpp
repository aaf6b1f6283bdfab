#include "graph/simple_rows.hpp"

#include <algorithm>

namespace cellsplit {

bool SimpleRows::adopt(Host& host, const GraphView& view) {
  if (view.directed || view.labels != nullptr) return false;
  const int n = view.vertices;
  auto& offsets = listed.offsets;
  offsets.reset(host, size_t{1} + n);
  cursors_.reset(host, n);
  size_t arcs = 0;
  int max_degree = 0;
  bool has_gaps = false;
  for (int v = 0; v < n; ++v) {
    const int degree = checked_degree(view, v);
    has_gaps |= view.starts[v] != arcs;
    max_degree = std::max(max_degree, degree);
    offsets[v] = std::exchange(arcs, arcs + degree);
  }
  if (max_degree >= n) return false;
  offsets[n] = arcs;
  listed.targets.reset(host, arcs + 1);
  int* targets = listed.targets.data();
  targets[arcs] = -1;  // stops a match that runs past the last row
  listed.targets.reset(host, arcs);
  listed.rows = {
      .vertices = n, .max_degree = max_degree, .arcs = arcs, .offsets = offsets.data(), .targets = targets};

  if (!has_gaps) {
    std::copy_n(view.neighbors, arcs, targets);
    if (ascends_and_is_symmetric()) return true;
  }
  return transpose(view) && ascends_and_is_symmetric();
}

// For a symmetric graph this sorts the rows. Returns false if they do not fit.
bool SimpleRows::transpose(const GraphView& view) {
  const int n = listed.rows.vertices;
  const size_t* offsets = listed.offsets.data();
  int* targets = listed.targets.data();
  for (int v = 0; v < n; ++v) cursors_[v] = &targets[offsets[v]];
  for (int v = 0; v < n; ++v) {
    for (size_t arc = view.starts[v], end = arc + listed.rows.degree(v); arc < end; ++arc) {
      const int neighbor = view.neighbors[arc];
      if (neighbor < 0 || neighbor >= n || cursors_[neighbor] == &targets[offsets[neighbor + 1]])
        return false;
      *cursors_[neighbor]++ = v;
    }
  }
  return true;
}

// In such rows, the lower neighbors of a vertex name it in the order in which it names them. A cursor
// marks the first entry whose mirror image has not been met.
bool SimpleRows::ascends_and_is_symmetric() {
  const int n = listed.rows.vertices;
  const size_t* offsets = listed.offsets.data();
  int* targets = listed.targets.data();
  for (int v = 0; v < n; ++v) cursors_[v] = &targets[offsets[v]];
  for (int v = 0; v < n; ++v) {
    const int* end = &targets[offsets[v + 1]];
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
