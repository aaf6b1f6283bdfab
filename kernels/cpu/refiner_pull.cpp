// A round for a large frontier: every live vertex sums its own row, on all threads and without atomics.

#include <array>

#include "cpu/parallel.hpp"
#include "cpu/refiner.hpp"

namespace cellsplit {
namespace {

inline uint64_t pulled_key(const Rows& rows, const uint64_t* weights, Signatures signatures, size_t v) {
  uint64_t signature = 0;
  uint64_t touched = 0;
  for (size_t arc = rows.offsets[v], end = rows.offsets[v + 1]; arc < end; ++arc) {
    const uint64_t weight = weights[rows.targets[arc]];
    signature += signatures.pulled(weight, rows, arc);
    touched |= weight;
  }
  return signatures.key(signature) & -(touched & 1);  // weights are odd
}

}  // namespace

// Fills the entries of the live vertices, and flags their cells.
void HostRefiner::pull_signatures(Signatures signatures) {
  const HostPartition::Vertex* vertices = partition_.vertices.data();
  uint64_t* weights = weights_.data();
  parallel_for(host_, partition_.n, kLightGrain, [=, is_active = active_flags_.data()](size_t v) {
    const int cell = vertices[v].cell;
    weights[v] = signatures.cell_weight(cell) * is_active[cell];
  });

  constexpr int kMostByPosition = 1 << 17;
  std::atomic<size_t> live_arcs = 0;
  const size_t grain = row_grain(rows_.mean_degree() * partition_.live_vertices / partition_.n);
  parallel_ranges(host_, partition_.n, grain, [&](size_t begin, size_t end, int /*worker*/) {
    live_arcs += partition_.n > kMostByPosition ? pull_by_vertex(signatures, begin, end)
                                                : pull_by_position(signatures, begin, end);
  });
  live_degree_ = static_cast<double>(live_arcs) / partition_.live_vertices;
}

// In this order the rows stream from memory. Returns how many arcs were read.
size_t HostRefiner::pull_by_vertex(Signatures signatures, size_t begin, size_t end) {
  const Rows rows = rows_;
  const HostPartition::Vertex* vertices = partition_.vertices.data();
  const uint64_t* weights = weights_.data();
  size_t arcs = 0;
  for (size_t v = begin; v < end; ++v) {
    // Short rows end in mispredicted branches, which would keep the next rows' loads from starting.
    constexpr size_t kAhead = 12;
    constexpr size_t kShortRow = 32;
    if (const size_t next = v + kAhead; next < end && vertices[next].place >= 0) {
      __builtin_prefetch(&entries_[vertices[next].place], 1);
      // In fours, so that this loop does not add a mispredicted branch of its own to each short row.
      const size_t stop = std::min({rows.offsets[next + 1], rows.offsets[next] + kShortRow,
                                    rows.arcs - std::min<size_t>(rows.arcs, 3)});
      for (size_t arc = rows.offsets[next]; arc < stop; arc += 4) {
        for (const int target : std::span(rows.targets + arc, 4)) __builtin_prefetch(&weights[target]);
      }
    }
    const auto [cell, place] = vertices[v];
    if (place == HostPartition::kSingleton) continue;
    entries_[place] = {pulled_key(rows, weights, signatures, v), static_cast<int>(v)};
    if (place == cell) live_flags_[cell] = 1;
    arcs += rows.degree(v);
  }
  return arcs;
}

// In this order equal degrees follow each other, so that the ends of the rows are predicted.
size_t HostRefiner::pull_by_position(Signatures signatures, size_t begin, size_t end) {
  const Rows rows = rows_;
  const HostPartition::Cell* cells = partition_.cells.data();
  const int* lab = partition_.lab.data();
  const uint64_t* weights = weights_.data();
  Keyed* entries = entries_.data();
  const bool misses_cache = partition_.misses_cache();
  uint8_t* live_flags = live_flags_.data();
  size_t arcs = 0;
  for (size_t p = begin; p < end; ++p) {
    if (misses_cache) partition_.prefetch_ahead(p, rows, weights);
    if (cells[p].size == 1) continue;
    live_flags[p] = static_cast<uint8_t>(cells[p].size > 1);
    const int v = lab[p];
    arcs += rows.degree(v);
    entries[p] = {pulled_key(rows, weights, signatures, v), v};
  }
  return arcs;
}

void HostRefiner::split_whole_cell(int start, Tally& tally) {
  const int size = partition_.cells[start].size;
  if (keys_are_equal(&entries_[start], size)) return;
  sort_by_key(&entries_[start], &spare_[start], size);
  cut({start, start, start + size}, tally, [&](int fragment) { active_flags_[fragment] = 1; });
}

// The same on all threads.
void HostRefiner::split_giant_cell(int start, Tally& tally) {
  const int end = start + partition_.cells[start].size;
  parallel_sort_by_key(host_, &entries_[start], &spare_[start], end - start);
  if (entries_[start].key == entries_[end - 1].key) return;
  Cutter cutter(partition_, tally, [&](int fragment) { active_flags_[fragment] = 1; });
  for (int fragment = start, p = start; p < end; fragment = p) {
    for (const uint64_t key = entries_[p].key; p < end && entries_[p].key == key; ++p)
      entries_[p].extra = fragment;
    cutter.add_fragment(fragment, p - fragment);
  }
  parallel_for(host_, end - start, kLightGrain / 4, [&](size_t i) {
    const int p = start + static_cast<int>(i);
    const auto [key, v, fragment] = entries_[p];
    partition_.put(v, fragment, p, partition_.cells[fragment].size == 1);
  });
}

void HostRefiner::pull_round(const Signatures& signatures) {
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
      if (host_.threads > 1 && static_cast<size_t>(partition_.cells[start].size) > giant_size) {
        giants[giant_count++] = start;
      } else {
        split_whole_cell(start, tally);
      }
    }
    std::atomic_ref(total.new_cells) += tally.new_cells;
    std::atomic_ref(total.active_vertices) += tally.active_vertices;
    std::atomic_ref(total.new_singletons) += tally.new_singletons;
  });
  for (size_t i = 0; i < giant_count; ++i) split_giant_cell(giants[i], total);

  touch_everything();
  finish_round(total);
}

}  // namespace cellsplit
