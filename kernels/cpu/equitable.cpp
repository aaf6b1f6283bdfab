#include "cpu/equitable.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

using Slot = RowComparer::Slot;

size_t slots_for(size_t degree, size_t most_keys) { return std::bit_ceil(2 * std::min(degree, most_keys)); }

// The multiset of keys in one row, which other rows are held against.
template <class KeyOf>
class Pattern {
 public:
  Pattern(const Rows& rows, KeyOf key_of, Slot* table, size_t most_keys)
      : rows_(rows), key_of_(key_of), table_(table), most_keys_(most_keys) {}

  void learn(int v) {
    degree_ = rows_.degree(v);
    if (degree_ <= kShort) {
      short_keys_ = sorted_keys(v);
      return;
    }
    const size_t slots = slots_for(degree_, most_keys_);
    mask_ = slots - 1;
    shift_ = 64 - std::countr_zero(slots);
    rows_matched_ = 0;
    std::fill_n(table_, slots, Slot{});
    for (size_t arc = rows_.offsets[v]; arc < rows_.offsets[v + 1]; ++arc) {
      const uint64_t key = key_of_(arc);
      Slot& slot = find(key);
      slot.key = key;
      ++slot.expected;
    }
  }

  bool matches(int v) {
    if (rows_.degree(v) != degree_) return false;
    if (degree_ <= kShort) return sorted_keys(v) == short_keys_;
    // With equal degrees, it is enough that no key occurs too often.
    for (size_t arc = rows_.offsets[v]; arc < rows_.offsets[v + 1]; ++arc) {
      Slot& slot = find(key_of_(arc));
      if (slot.seen++ - (rows_matched_ * slot.expected) >= slot.expected) return false;
    }
    ++rows_matched_;
    return true;
  }

 private:
  static constexpr int kShort = 4;
  using ShortKeys = std::array<uint64_t, kShort>;

  [[nodiscard]] ShortKeys sorted_keys(int v) const {
    ShortKeys keys{};
    for (int i = 0; i < degree_; ++i) keys[i] = key_of_(rows_.offsets[v] + i);
    const auto order = [&](int i, int j) {
      const uint64_t swap = keys[i] > keys[j] ? keys[i] ^ keys[j] : 0;
      keys[i] ^= swap;
      keys[j] ^= swap;
    };
    order(0, 1);
    order(2, 3);
    order(0, 2);
    order(1, 3);
    order(1, 2);
    return keys;
  }

  Slot& find(uint64_t key) {
    size_t i = (key * kGoldenRatio) >> shift_;
    while (table_[i].key != key && table_[i].expected != 0) i = (i + 1) & mask_;
    return table_[i];
  }

  const Rows& rows_;
  KeyOf key_of_;
  Slot* table_;
  size_t most_keys_;
  int degree_ = 0;
  ShortKeys short_keys_{};
  size_t mask_ = 0;
  int shift_ = 0;
  uint32_t rows_matched_ = 0;
};

// Three dependent loads lead from a position to a neighbor's cell, so each starts at its own distance.
void prefetch_ahead(const Rows& rows, const HostPartition& partition, int p) {
  constexpr int kStep = 8;
  if (p >= partition.n - (3 * kStep)) return;
  const auto is_live = [&](int steps) { return partition.cells[p + (steps * kStep)].size != 1; };
  const auto offset = [&](int steps) { return &rows.offsets[partition.lab[p + (steps * kStep)]]; };
  if (is_live(3)) __builtin_prefetch(offset(3));
  if (is_live(2)) __builtin_prefetch(rows.targets + *offset(2));
  if (!is_live(1)) return;
  for (size_t arc = *offset(1), end = std::min(offset(1)[1], arc + kStep); arc < end; ++arc) {
    __builtin_prefetch(&partition.vertices[rows.targets[arc]]);
  }
}

}  // namespace

bool RowComparer::cells_agree(Host& host, const Rows& rows, const HostPartition& partition, const int* names,
                              int begin, int end) {
  const size_t most_keys = size_t{rows.kind_count} * partition.cell_count;
  const size_t slots =
      slots_for(rows.max_degree, rows.arcs) + 8;  // the 8 keep threads off each other's cache lines
  tables_.reset(host, slots * host.threads);
  const auto key_of = [&](size_t arc) {
    const int target = rows.targets[arc];
    return (uint64_t{rows.kind(arc)} << 32) |
           static_cast<uint32_t>(names != nullptr ? names[target] : partition.vertices[target].cell);
  };
  const bool misses_cache = partition.n > 1 << 15;

  std::atomic<bool> agree = true;
  parallel_ranges(
      host, end - begin, row_grain(rows.mean_degree()), [&](size_t first, size_t last, int worker) {
        Pattern pattern(rows, key_of, &tables_[slots * worker], most_keys);
        const int from = begin + static_cast<int>(first);
        if (partition.cells[from].size == 0)
          pattern.learn(partition.lab[partition.vertices[partition.lab[from]].cell]);
        for (int p = from; p < begin + static_cast<int>(last) && agree.load(std::memory_order_relaxed); ++p) {
          if (misses_cache) prefetch_ahead(rows, partition, p);
          const int size = partition.cells[p].size;
          if (size > 1) pattern.learn(partition.lab[p]);
          if (size == 0 && !pattern.matches(partition.lab[p])) agree = false;
        }
      });
  return agree;
}

}  // namespace cellsplit
