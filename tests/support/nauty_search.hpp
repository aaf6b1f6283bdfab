// A whole nauty search, stock or with our refiner. Include this after other headers, like nauty's own.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "support/handles.hpp"
#include "support/nauty_peer.hpp"

#include "cellsplit/nauty.h"

namespace cellsplit::test {

// nauty's defaults for this kind of graph, with a canonical form.
inline optionblk nauty_options(const TestGraph& input) {
  DEFAULTOPTIONS_SPARSEGRAPH(undirected);
  DEFAULTOPTIONS_SPARSEDIGRAPH(directed);
  optionblk options = input.directed ? directed : undirected;
  options.getcanon = TRUE;
  return options;
}

// The arguments and results of sparsenauty(), for a graph that outlives them. Colors give the first cells.
class NautySearch {
 public:
  explicit NautySearch(const TestGraph& input)
      : rows(sparsegraph_of(input)),
        options(nauty_options(input)),
        partition(unit_partition(input.vertices)),
        orbits(input.vertices) {
    if (input.colors.empty()) return;
    options.defaultptn = FALSE;
    std::vector<int>& lab = partition.lab;
    std::ranges::sort(lab, {}, [&](int v) { return input.colors[v]; });
    for (size_t i = 1; i < lab.size(); ++i)
      partition.ptn[i - 1] = input.colors[lab[i - 1]] == input.colors[lab[i]] ? 1 : 0;
  }
  NautySearch(const NautySearch&) = delete;
  NautySearch& operator=(const NautySearch&) = delete;
  ~NautySearch() { SG_FREE(canonical_); }

  void run_on(sparsegraph& graph) {
    sparsenauty(&graph, partition.lab.data(), partition.ptn.data(), orbits.data(), &options, &stats,
                &canonical_);
  }
  void run_stock() { run_on(rows); }
  cellsplit_status run_hooked(cellsplit_context* context) {
    return cellsplit_sparsenauty(context, &rows, partition.lab.data(), partition.ptn.data(), orbits.data(),
                                 &options, &stats, &canonical_);
  }

  [[nodiscard]] double log_order() const { return std::log10(stats.grpsize1) + stats.grpsize2; }

  [[nodiscard]] bool has_group_of(const NautySearch& other) const {
    return orbits == other.orbits && std::abs(log_order() - other.log_order()) < 1e-9;
  }

  // The canonical graph's sorted rows, each followed by -1.
  [[nodiscard]] std::vector<int> form() const {
    std::vector<int> entries;
    for (int v = 0; v < canonical_.nv; ++v) {
      const int* row = canonical_.e + canonical_.v[v];
      const auto begin = entries.insert(entries.end(), row, row + canonical_.d[v]);
      std::sort(begin, entries.end());
      entries.push_back(-1);
    }
    return entries;
  }

  sparsegraph rows;
  optionblk options;
  Partition partition;
  std::vector<int> orbits;
  statsblk stats{};

 private:
  sparsegraph canonical_{};
};

}  // namespace cellsplit::test
