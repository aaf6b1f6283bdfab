#include "cpu/splitter_words.hpp"

#include <bit>
#include <span>

#include "common/hash.hpp"
#include "common/refiner.hpp"

namespace cellsplit {
namespace {

constexpr uint64_t low_word(__uint128_t set) { return static_cast<uint64_t>(set); }
constexpr uint64_t high_word(__uint128_t set) { return static_cast<uint64_t>(set >> 64); }

constexpr bool has_several(auto set) { return (set & (set - 1)) != 0; }

constexpr int first_of(uint64_t set) { return std::countr_zero(set); }
constexpr int first_of(__uint128_t set) {
  return low_word(set) != 0 ? first_of(low_word(set)) : 64 + first_of(high_word(set));
}

// Inline, where std::popcount is a library call on x86 unless the build targets a newer processor.
constexpr int size_of(uint64_t set) {
  set -= (set >> 1) & 0x5555555555555555;
  set = (set & 0x3333333333333333) + ((set >> 2) & 0x3333333333333333);
  return static_cast<int>((((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101) >> 56);
}
constexpr int size_of(__uint128_t set) { return size_of(low_word(set)) + size_of(high_word(set)); }

template <class Visit>
void for_each_member(uint64_t set, const Visit& visit) {
  for (; set != 0; set &= set - 1) visit(first_of(set));
}

template <class Visit>
void for_each_member(__uint128_t set, const Visit& visit) {
  for_each_member(low_word(set), visit);
  for_each_member(high_word(set), [&](int index) { visit(64 + index); });
}

}  // namespace

template <class Set>
bool WordRefiner<Set>::load(const Rows& rows) {
  if (rows.vertices > kMaxVertices || rows.kinds != nullptr) return false;
  vertices_ = rows.vertices;
  for (int v = 0; v < vertices_; ++v) {
    Set row = 0;
    for (const int neighbor : std::span(rows.targets + rows.offsets[v], rows.degree(v))) row |= bit(neighbor);
    neighbors_[v] = row;
  }
  return true;
}

// Returns the start positions.
template <class Set>
inline Set WordRefiner<Set>::read(const int* lab, const int* ptn, int level) {
  const int n = vertices_;
  Set starts = 0;
  Set divisible = 0;
  Set seen = 0;
  unsigned all_bits = 0;
  for (int place = 0; place < n;) {
    const int start = place;
    Set cell = 0;
    do {
      all_bits |= lab[place];
      cell |= bit(lab[place] & (kMaxVertices - 1));
    } while (ptn[place++] > level && place < n);
    cells_[start] = cell;
    seen |= cell;
    starts |= bit(start);
    divisible |= place > start + 1 ? bit(start) : 0;
  }
  if (all_bits >= kMaxVertices || first_of(~seen) != n) require_permutation(lab, n);
  divisible_ = divisible;
  return starts;
}

// Members go to the front of their cells.
template <class Set>
inline void WordRefiner<Set>::split_by_membership(Set members) {
  for_each_member(divisible_, [&](int start) {
    const Set inside = cells_[start] & members;
    const Set outside = cells_[start] & ~members;
    trace_ = std::rotl(trace_, 1) + (inside != 0 ? 1 : 0);
    if (inside == 0 || outside == 0) return;
    const int inside_size = size_of(inside);
    const int middle = start + inside_size;
    cells_[start] = inside;
    cells_[middle] = outside;
    new_ |= bit(middle);
    divisible_ ^= (inside_size > 1 ? 0 : bit(start)) | (has_several(outside) ? bit(middle) : 0);
    active_ |= bit((active_ & bit(start)) != 0 || size_of(outside) < inside_size ? middle : start);
    trace_ = (trace_ + middle) * kGoldenRatio;
  });
}

// Adds up the rows in binary, for all vertices at once, and splits by one digit after the other.
template <class Set>
inline void WordRefiner<Set>::split_by_counts_in(Set splitter) {
  std::array<Set, std::bit_width(unsigned{kMaxVertices})> digits{};
  for_each_member(splitter, [&](int vertex) {
    Set carry = neighbors_[vertex];
    for (Set& digit : digits) {
      digit ^= carry;
      carry &= ~digit;
    }
  });
  for (size_t place = digits.size(); place-- > 0;) {
    if (digits[place] != 0) split_by_membership(digits[place]);
  }
}

template <class Set>
typename WordRefiner<Set>::Outcome WordRefiner<Set>::refine(int* lab, int* ptn, int level, int active) {
  const Set starts = read(lab, ptn, level);
  const Set given_divisible = divisible_;
  active_ = active < 0 ? starts : starts & bit(active);
  new_ = 0;
  trace_ = low_word(starts) + (high_word(starts) * kGoldenRatio);
  while (active_ != 0 && divisible_ != 0) {
    const Set singletons = active_ & ~divisible_;
    const int splitter = first_of(singletons != 0 ? singletons : active_);
    active_ ^= bit(splitter);
    if (singletons != 0) {
      split_by_membership(neighbors_[first_of(cells_[splitter])]);
    } else {
      split_by_counts_in(cells_[splitter]);
    }
  }

  for_each_member(new_, [&](int start) { ptn[start - 1] = level; });
  for_each_member(new_ | given_divisible, [&](int place) {
    for_each_member(cells_[place], [&](int vertex) { lab[place++] = vertex; });
  });
  return {size_of(starts | new_), mix(trace_)};
}

template class WordRefiner<uint64_t>;
template class WordRefiner<__uint128_t>;

}  // namespace cellsplit
