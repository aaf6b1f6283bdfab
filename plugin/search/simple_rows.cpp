#include "search/simple_rows.hpp"

#include <algorithm>

#include "cpu/sort.hpp"
#include "graph/host_rows.hpp"

namespace cellsplit {

bool SimpleRows::adopt(Host& host, const GraphView& view) {
  if (view.directed || view.labels != nullptr || view.colors != nullptr || view.degrees == nullptr)
    return false;
  const int n = view.vertices;
  offsets_.reset(host, size_t{1} + n);
  unmatched_.reset(host, n);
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

  if (!has_gaps) std::copy_n(view.neighbors, arcs, targets_.data());
  for (int v = 0; has_gaps && v < n; ++v) {
    if (view.degrees[v] > 0)
      std::copy_n(view.neighbors + view.starts[v], view.degrees[v], &targets_[offsets_[v]]);
  }
  if (ascends_and_is_symmetric()) return true;
  for (int v = 0; v < n; ++v) sort_row(&targets_[offsets_[v]], rows_.degree(v));
  return ascends_and_is_symmetric();
}

// In such rows, the lower neighbors of a vertex name it in the order in which it names them.
bool SimpleRows::ascends_and_is_symmetric() {
  const int n = rows_.vertices;
  for (int v = 0; v < n; ++v) unmatched_[v] = &targets_[offsets_[v]];
  for (int v = 0; v < n; ++v) {
    const int* end = &targets_[offsets_[v + 1]];
    if (unmatched_[v] > end) return false;
    int previous = v;
    for (const int* entry = unmatched_[v]; entry != end; ++entry) {
      const int neighbor = *entry;
      if (neighbor <= previous || neighbor >= n || *unmatched_[neighbor]++ != v) return false;
      previous = neighbor;
    }
  }
  return true;
}

}  // namespace cellsplit
