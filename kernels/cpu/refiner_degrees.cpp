// The first round of most runs. With one cell and one kind of arc a signature depends on the degree alone, so
// a counting sort does the whole round.

#include <algorithm>

#include "cpu/parallel.hpp"
#include "cpu/refiner.hpp"

namespace cellsplit {

void HostRefiner::degree_round(const Signatures& signatures) {
  const Rows rows = rows_;
  const int n = partition_.n;

  degree_counts_.reset(host_, size_t{1} + rows.max_degree);
  by_degree_.reset(host_, size_t{1} + rows.max_degree);
  std::ranges::fill(degree_counts_, 0);
  int* ranks = touched_.data();  // among the vertices of the same degree
  size_t classes = 0;
  for (int v = 0; v < n; ++v) {
    const int degree = rows.degree(v);
    ranks[v] = degree_counts_[degree]++;
    if (ranks[v] > 0) continue;
    entries_[classes++] = {degree > 0 ? signatures.key(degree * signatures.cell_weight(0)) : 0, v, degree};
  }
  sort_by_key(entries_.data(), spare_.data(), classes);

  Tally tally;
  size_t active_count = 0;
  Cutter cutter(partition_, tally, [&](int start) { active_cells_[active_count++] = start; });
  int start = 0;
  int end = 0;
  for (size_t i = 0; i < classes; ++i) {
    const int degree = entries_[i].extra;
    by_degree_[degree] = {start, end};
    end += degree_counts_[degree];
    if (i + 1 < classes && entries_[i + 1].key == entries_[i].key) continue;
    cutter.add_fragment(start, end - start);
    start = end;
  }
  std::ranges::fill(active_flags_, 0);
  active_are_listed_ = true;

  parallel_for(host_, n, kLightGrain, [&](size_t v) {
    const auto [cell, first] = by_degree_[rows.degree(v)];
    partition_.put(static_cast<int>(v), cell, first + ranks[v]);
  });
  for (start = 0; start < n; start += partition_.cells[start].size) {
    if (partition_.cells[start].size == 1) partition_.put(partition_.lab[start], start, start, true);
  }
  touch_everything();
  finish_round(tally);
}

}  // namespace cellsplit
