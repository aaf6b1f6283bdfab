#include "graph/bundles.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "cpu/parallel.hpp"
#include "digest.hpp"
#include "graph/value_ranks.hpp"

namespace cellsplit {

Bundles::Bundles(Host& host, const ListedRows& listed, Of which) {
  if (listed.labels.empty()) return;
  using Labels = std::span<const uint64_t>;
  const auto for_each_bundle = [&](const auto& visit) {
    const Rows& rows = listed.rows;
    parallel_ranges(host, rows.vertices, row_grain(rows.mean_degree()),
                    [&](size_t first, size_t last, int worker) {
      for (size_t v = first; v < last; ++v) {
        for (size_t arc = rows.offsets[v], end = 0; arc < rows.offsets[v + 1]; arc = end) {
          end = listed.run_end(arc, rows.offsets[v + 1]);
          const bool is_loop = rows.targets[arc] == static_cast<int>(v);
          if (is_loop == (which == Of::loops)) visit(worker, arc, Labels(&listed.labels[arc], end - arc));
        }
      }
    });
  };

  ValueRanks singles(host.threads);
  std::vector<std::vector<Labels>> found(host.threads);
  for_each_bundle([&](int worker, size_t /*arc*/, Labels labels) {
    if (labels.size() == 1) return singles.add(worker, labels[0]);
    found[worker].push_back(labels);
  });
  singles.finish();
  std::vector<Labels> multiples;
  for (const auto& some : found) multiples.insert(multiples.end(), some.begin(), some.end());
  const auto before = [](Labels a, Labels b) { return std::ranges::lexicographical_compare(a, b); };
  const auto same = [](Labels a, Labels b) { return std::ranges::equal(a, b); };
  std::sort(multiples.begin(), multiples.end(), before);
  multiples.erase(std::unique(multiples.begin(), multiples.end(), same), multiples.end());

  const auto all_zero = [](Labels labels) { return labels.empty() || labels.back() == 0; };
  if (all_zero(singles.values()) && std::ranges::all_of(multiples, all_zero)) return;

  numbers_.reset(host, listed.rows.arcs);
  for_each_bundle([&](int /*worker*/, size_t arc, Labels labels) {
    const size_t rank = labels.size() == 1
                            ? singles.rank(labels[0])
                            : singles.values().size() +
                                  (std::ranges::lower_bound(multiples, labels, before) - multiples.begin());
    numbers_[arc] = static_cast<uint32_t>(rank + 1);
  });
  digest_ = cellsplit::digest(singles.values());
  for (const Labels labels : multiples) {
    const Hash128 next = cellsplit::digest(labels);
    digest_ = cellsplit::digest({digest_.high, digest_.low, next.high, next.low});
  }
}

}  // namespace cellsplit
