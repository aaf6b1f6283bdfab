// A round for a large frontier: every live vertex sums its own row, on all threads and without atomics.

#include <array>

#include "cpu/parallel.hpp"
#include "cpu/refiner.hpp"

namespace cellsplit {
namespace {

uint64_t pulled_key(const Rows& rows, const uint64_t* weights, const Signatures& signatures, size_t v) {
  uint64_t signature = 0;
  uint64_t touched = 0;
  for (size_t arc = rows.offsets[v], end = rows.offsets[v + 1]; arc < end; ++arc) {
    const uint64_t weight = weights[rows.targets[arc]];
    signature += signatures.pulled(weight, rows, arc);
    touched |= weight;
  }
  return touched != 0 ? signatures.key(signature) : 0;
}

}  // namespace

// Fills the entries of the live vertices, and flags their cells.
void HostRefiner::pull_signatures(const Signatures& signatures) {
  const Rows rows = rows_;
  const HostPartition::Vertex* vertices = partition_.vertices.data();
  parallel_for(host_, partition_.n, kLightGrain, [&](size_t v) {
    const int cell = vertices[v].cell;
    weights_[v] = signatures.cell_weight(cell) * active_flags_[cell];
  });

  const bool misses_cache = partition_.n > 1 << 16;
  const size_t grain = row_grain(rows.mean_degree() * partition_.live_vertices / partition_.n);
  const uint64_t live_arcs = parallel_sum(host_, partition_.n, grain, [&](size_t v) {
    // Short rows end in mispredicted branches, which would keep the next rows' loads from starting.
    constexpr size_t kAhead = 12;
    constexpr size_t kShortRow = 32;
    if (misses_cache && v + kAhead < weights_.size() && vertices[v + kAhead].place >= 0) {
      __builtin_prefetch(&entries_[vertices[v + kAhead].place], 1);
      for (size_t arc = rows.offsets[v + kAhead],
                  end = std::min(rows.offsets[v + kAhead + 1], arc + kShortRow);
           arc < end; ++arc) {
        __builtin_prefetch(&weights_[rows.targets[arc]]);
      }
    }
    const auto [cell, place] = vertices[v];
    if (place == HostPartition::kSingleton) return 0;
    entries_[place] = {pulled_key(rows, weights_.data(), signatures, v), static_cast<int>(v)};
    if (place == cell) live_flags_[cell] = 1;
    return rows.degree(v);
  });
  live_degree_ = static_cast<double>(live_arcs) / partition_.live_vertices;
}

void HostRefiner::split_whole_cell(int start, bool threaded, Tally& tally) {
  const int size = partition_.cells[start].size;
  if (threaded) {
    parallel_sort_by_key(host_, &entries_[start], &spare_[start], size);
  } else {
    sort_by_key(&entries_[start], &spare_[start], size);
  }
  if (entries_[start].key == entries_[start + size - 1].key) return;
  cut({start, start, start + size}, tally, [&](int fragment) { active_flags_[fragment] = 1; });
  if (threaded)
    return parallel_for(host_, size, kLightGrain / 4, [&](size_t i) { settle(start + static_cast<int>(i)); });
  for (int p = start; p < start + size; ++p) settle(p);
}

HostRefiner::Tally HostRefiner::pull_round(const Signatures& signatures) {
  flag_active_cells();
  pull_signatures(signatures);
  std::ranges::fill(active_flags_, 0);

  // A cell too large for one thread waits until all can share it.
  constexpr size_t kMostGiants = 24;
  const size_t giant_size =
      std::max(2 * grain_of(host_, kLightGrain), partition_.live_vertices / kMostGiants);
  std::array<int, kMostGiants> giants{};
  std::atomic<size_t> giant_count = 0;
  Tally total;
  parallel_ranges(host_, partition_.n, kLightGrain / 4, [&](size_t begin, size_t end, int /*worker*/) {
    Tally tally;
    const std::span flags(&live_flags_[begin], end - begin);
    for (auto flag = flags.begin(); (flag = std::find(flag, flags.end(), 1)) != flags.end(); ++flag) {
      *flag = 0;
      const auto start = static_cast<int>(begin + (flag - flags.begin()));
      if (static_cast<size_t>(partition_.cells[start].size) > giant_size) {
        giants[giant_count++] = start;
      } else {
        split_whole_cell(start, false, tally);
      }
    }
    std::atomic_ref(total.new_cells) += tally.new_cells;
    std::atomic_ref(total.active_vertices) += tally.active_vertices;
    std::atomic_ref(total.new_singletons) += tally.new_singletons;
  });
  for (size_t i = 0; i < giant_count; ++i) split_whole_cell(giants[i], true, total);

  touch_everything();
  return total;
}

}  // namespace cellsplit
