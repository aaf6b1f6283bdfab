#include "refine/coloring.hpp"

#include "cpu/parallel.hpp"
#include "digest.hpp"

namespace cellsplit {

PartitionInput ColorSplitter::split(Host& host, int vertices, const PartitionInput& given,
                                    const Coloring& coloring) {
  if (coloring.is_blank()) return given;
  const size_t n = vertices;
  items_.reset(host, n);
  spare_.reset(host, n);
  lab_.reset(host, n);
  ptn_.reset(host, n);

  // lab_ first marks the vertices seen, to find any that `given` leaves out.
  parallel_for(host, n, kLightGrain, [&](size_t v) { lab_[v] = 0; });
  const uint64_t boundaries = parallel_scan(host, n, [&](size_t p) {
    return given.ptn != nullptr && p + 1 < n && given.ptn[p] == 0;
  }, [&](size_t p, uint64_t cell) {
    const int v = given.lab != nullptr ? given.lab[p] : static_cast<int>(p);
    if (v >= 0 && v < vertices) lab_[v] = 1;
    items_[p] = {.vertex = v, .extra = static_cast<int>(cell)};
  });
  if (parallel_find(host, n, kLightGrain, [&](size_t v) { return lab_[v] == 0; }) < n)
    require_permutation(given.lab, vertices);

  // The sort is stable, so the last key decides first.
  const auto sort_by = [&](const auto& key_of) {
    parallel_for(host, n, kLightGrain, [&](size_t p) { items_[p].key = key_of(items_[p]); });
    parallel_sort_by_key(host, items_.data(), spare_.data(), n);
  };
  if (coloring.loop_classes != nullptr)
    sort_by([&](const Keyed& item) { return coloring.loop_classes[item.vertex]; });
  if (coloring.colors != nullptr) sort_by([&](const Keyed& item) { return coloring.colors[item.vertex]; });
  if (boundaries > 0) sort_by([](const Keyed& item) { return item.extra; });

  parallel_for(host, n, kLightGrain, [&](size_t p) {
    lab_[p] = items_[p].vertex;
    ptn_[p] = static_cast<int>(p + 1 < n && items_[p].extra == items_[p + 1].extra &&
                               coloring.agree(items_[p].vertex, items_[p + 1].vertex));
  });
  return {lab_.data(), ptn_.data()};
}

Hash128 coloring_sum(const Host& host, int vertices, const PartitionInput& partition,
                     const Coloring& coloring) {
  return parallel_hash_sum(host, partition.ptn != nullptr ? vertices : std::min(vertices, 1), kLightGrain,
                           [&](size_t p, Hash128& sum) {
    if (p > 0 && partition.ptn[p - 1] != 0) return;
    const int v = partition.lab != nullptr ? partition.lab[p] : 0;
    sum.add(digest({p, coloring.color(v), coloring.loop_class(v)}));
  });
}

}  // namespace cellsplit
