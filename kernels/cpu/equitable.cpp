#include "cpu/equitable.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

using Slot = RowComparer::Slot;

size_t slots_for(size_t degree, size_t most_keys) { return std::bit_ceil(2 * std::min(degree, most_keys)); }

// The multiset of keys in a short row, sorted in registers and padded with zeros.
class ShortRow {
 public:
  static constexpr size_t kMostArcs = 4;

  template <class KeyOf>
  ShortRow(size_t first_arc, size_t degree, const KeyOf& key_of) {
    if (degree > 0) a_ = key_of(first_arc);
    if (degree <= 1) return;
    b_ = key_of(first_arc + 1);
    order(a_, b_);
    if (degree == 2) return;
    c_ = key_of(first_arc + 2);
    if (degree > 3) d_ = key_of(first_arc + 3);
    order(c_, d_);
    order(a_, c_);
    order(b_, d_);
    order(b_, c_);
  }

  bool operator==(const ShortRow&) const = default;

 private:
  static void order(uint64_t& low, uint64_t& high) {
    const uint64_t least = std::min(low, high);
    high ^= low ^ least;
    low = least;
  }

  uint64_t a_ = 0;
  uint64_t b_ = 0;
  uint64_t c_ = 0;
  uint64_t d_ = 0;
};

// The multiset of keys in a long row, which other rows of the same degree are held against.
class LongRow {
 public:
  LongRow(Slot* table, size_t most_keys) : table_(table), most_keys_(most_keys) {}

  template <class KeyOf>
  void learn(size_t first_arc, size_t degree, const KeyOf& key_of) {
    const size_t slots = slots_for(degree, most_keys_);
    mask_ = slots - 1;
    shift_ = 64 - std::countr_zero(slots);
    rows_matched_ = 0;
    std::fill_n(table_, slots, Slot{});
    for (size_t arc = first_arc; arc < first_arc + degree; ++arc) {
      const uint64_t key = key_of(arc);
      Slot& slot = find(key);
      slot.key = key;
      ++slot.expected;
    }
  }

  // With equal degrees, it is enough that no key occurs too often.
  template <class KeyOf>
  bool matches(size_t first_arc, size_t degree, const KeyOf& key_of) {
    for (size_t arc = first_arc, end = arc + degree; arc < end;) {
      // A run of one key is counted at once, or each of its increments would wait for the one before.
      const uint64_t key = key_of(arc);
      uint32_t run = 1;
      while (++arc < end && key_of(arc) == key) ++run;
      Slot& slot = find(key);
      slot.seen += run;
      if (slot.seen - (rows_matched_ * slot.expected) > slot.expected) return false;
    }
    ++rows_matched_;
    return true;
  }

 private:
  Slot& find(uint64_t key) {
    size_t i = (key * kGoldenRatio) >> shift_;
    while (table_[i].key != key && table_[i].expected != 0) i = (i + 1) & mask_;
    return table_[i];
  }

  Slot* table_;
  size_t most_keys_;
  size_t mask_ = 0;
  int shift_ = 0;
  uint32_t rows_matched_ = 0;
};

// Whether the vertex at each position in [begin, end) has the keys of the first vertex in its cell.
template <class KeyOf>
bool rows_agree(const Rows& rows, const HostPartition& partition, int begin, int end, LongRow long_row,
                KeyOf key_of) {
  const bool misses_cache = partition.misses_cache();
  const int* lab = partition.lab.data();
  const size_t* offsets = rows.offsets;
  for (int p = begin, start = partition.vertices[lab[p]].cell; p < end; start = p) {
    const int stop = std::min(end, start + partition.cells[start].size);
    if (misses_cache) partition.prefetch_ahead(start, rows, partition.vertices.data());
    if (p == start) ++p;
    if (p == stop) continue;
    const size_t model = offsets[lab[start]];
    const size_t degree = offsets[lab[start] + 1] - model;
    const auto others_match = [&](const auto& matches) {
      for (; p < stop; ++p) {
        if (misses_cache) partition.prefetch_ahead(p, rows, partition.vertices.data());
        const size_t first_arc = offsets[lab[p]];
        if (offsets[lab[p] + 1] - first_arc != degree || !matches(first_arc)) return false;
      }
      return true;
    };
    if (degree <= ShortRow::kMostArcs) {
      const ShortRow short_row(model, degree, key_of);
      if (!others_match([&](size_t arc) { return ShortRow(arc, degree, key_of) == short_row; })) return false;
    } else {
      long_row.learn(model, degree, key_of);
      if (!others_match([&](size_t arc) { return long_row.matches(arc, degree, key_of); })) return false;
    }
  }
  return true;
}

// An upper bound. Hubs are nearly always singletons, and must not set the size of every thread's table.
size_t longest_live_row(const Host& host, const Rows& rows, const HostPartition& partition, int begin,
                        int end) {
  constexpr int kHarmless = 4096;
  if (rows.max_degree <= kHarmless) return rows.max_degree;
  std::atomic<int> longest = kHarmless;
  parallel_for(host, end - begin, kLightGrain, [&](size_t i) {
    if (partition.cells[begin + i].size <= 1) return;
    const int degree = rows.degree(partition.lab[begin + i]);
    for (int known = longest; degree > known && !longest.compare_exchange_weak(known, degree);) {
    }
  });
  return longest;
}

}  // namespace

bool RowComparer::cells_agree(Host& host, const Rows& rows, const HostPartition& partition, const int* names,
                              int begin, int end) {
  const size_t most_keys = size_t{rows.kind_count} * partition.cell_count;
  // The 8 keep threads off each other's cache lines.
  const size_t slots = slots_for(longest_live_row(host, rows, partition, begin, end), most_keys) + 8;
  tables_.reset(host, slots * host.threads);
  const auto cell_of = [targets = rows.targets, vertices = partition.vertices.data()](size_t arc) {
    return static_cast<uint32_t>(vertices[targets[arc]].cell);
  };
  const auto kind_and_name_of = [&](size_t arc) {
    return (uint64_t{rows.kind(arc)} << 32) | (names != nullptr ? names[rows.targets[arc]] : cell_of(arc));
  };

  std::atomic<bool> agree = true;
  parallel_ranges(host, end - begin, row_grain(rows.mean_degree()),
                  [&](size_t first, size_t last, int worker) {
    const auto agree_by = [&](const auto& key_of) {
      return rows_agree(rows, partition, begin + static_cast<int>(first), begin + static_cast<int>(last),
                        LongRow(&tables_[slots * worker], most_keys), key_of);
    };
    const bool is_plain = rows.kinds == nullptr && names == nullptr;
    if (agree && !(is_plain ? agree_by(cell_of) : agree_by(kind_and_name_of))) agree = false;
  });
  return agree;
}

}  // namespace cellsplit
