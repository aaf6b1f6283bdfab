#include "cpu/sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <climits>
#include <numeric>
#include <span>

#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

// The highest `bits` bits in which some keys differ.
struct Digit {
  Digit(uint64_t differing, int bits)
      : shift(std::max(0, static_cast<int>(std::bit_width(differing)) - bits)), values(size_t{1} << bits) {}
  [[nodiscard]] size_t of(const Keyed& item) const { return (item.key >> shift) & (values - 1); }

  int shift;
  size_t values;
};

uint64_t differing_bits(const Keyed* items, size_t count, uint64_t reference) {
  uint64_t differing = 0;
  for (size_t i = 0; i < count; ++i) differing |= items[i].key ^ reference;
  return differing;
}

// For up to four items. The row is padded in registers, so that no branch depends on its length.
void sort_by_network(int* row, size_t length) {
  if (length == 0) return;
  const size_t last = length - 1;
  std::array<int, 4> items;
  for (size_t i = 0; i < items.size(); ++i)
    items[i] = std::max(row[std::min(i, last)], i > last ? INT_MAX : INT_MIN);
  for (const auto& [i, j] : {std::pair{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}}) {
    const int low = std::min(items[i], items[j]);
    items[j] = std::max(items[i], items[j]);
    items[i] = low;
  }
  for (size_t i = items.size(); i-- > 0;) row[std::min(i, last)] = items[i];
}

// Places each item by counting the smaller ones, which vectorizes and never mispredicts. Fails on repeats.
template <size_t kCapacity>
bool sort_by_rank(int* row, size_t length) {
  std::array<int, kCapacity> items;
  std::array<int, kCapacity> ranks{};
  items.fill(INT_MAX);
  std::copy_n(row, length, items.begin());
  for (size_t j = 0; j < length; ++j) {
#pragma omp simd
    for (size_t i = 0; i < kCapacity; ++i) ranks[i] += static_cast<int>(row[j] < items[i]);
  }
  size_t total = 0;
  for (size_t i = 0; i < length; ++i) total += ranks[i];
  if (total != length * (length - 1) / 2) return false;
  for (size_t i = 0; i < length; ++i) row[ranks[i]] = items[i];
  return true;
}

void sort_by_digit(Keyed* items, Keyed* spare, size_t count) {
  const uint64_t differing = differing_bits(items, count, items[0].key);
  if (differing == 0) return;

  constexpr int kMaxBits = 10;
  const Digit digit(differing, std::min(kMaxBits, static_cast<int>(std::bit_width(count))));
  std::array<uint32_t, size_t{1} << kMaxBits> ends;
  std::fill_n(ends.begin(), digit.values, 0);
  for (size_t i = 0; i < count; ++i) ++ends[digit.of(items[i])];
  uint32_t largest = 0;
  for (uint32_t value = 0, start = 0; value < digit.values; ++value) {
    largest = std::max(largest, ends[value]);
    start += std::exchange(ends[value], start);
  }
  for (size_t i = 0; i < count; ++i) spare[ends[digit.of(items[i])]++] = items[i];

  // Large buckets recurse; one insertion pass then finishes all the small ones.
  constexpr uint32_t kSmallBucket = 12;
  for (uint32_t value = 0, start = 0; largest > kSmallBucket && value < digit.values; start = ends[value++]) {
    if (ends[value] - start > kSmallBucket) radix_sort(spare + start, items + start, ends[value] - start);
  }
  for (size_t i = 0; i < count; ++i) {
    size_t j = i;
    for (; j > 0 && items[j - 1].key > spare[i].key; --j) items[j] = items[j - 1];
    items[j] = spare[i];
  }
}

// Sets aside the items with the given key and sorts the others, which saves much if the key is common.
void sort_around(uint64_t key, Keyed* items, Keyed* spare, size_t count) {
  size_t others = 0;
  for (size_t i = 0; i < count; ++i) {
    if (items[i].key == key) {
      items[i - others] = items[i];
    } else {
      spare[others++] = items[i];
    }
  }
  const size_t equal = count - others;
  if (equal >= count / 8) {
    sort_by_key(spare, items + equal, others);
  } else {
    sort_by_digit(spare, items + equal, others);  // so that bad guesses cannot pile up
  }
  Keyed* greater = std::ranges::lower_bound(spare, spare + others, key, {}, &Keyed::key);
  if (greater > spare) std::copy_backward(items, items + equal, items + equal + (greater - spare));
  std::copy(greater, spare + others, std::copy(spare, greater, items) + equal);
}

}  // namespace

void radix_sort(Keyed* items, Keyed* spare, size_t count) {
  if (keys_are_equal(items, count)) return;
  const uint64_t first = items[count / 4].key;
  const uint64_t second = items[count / 2].key;
  const uint64_t third = items[count - 1].key;
  if (first == second || first == third) return sort_around(first, items, spare, count);
  if (second == third) return sort_around(second, items, spare, count);
  sort_by_digit(items, spare, count);
}

void parallel_sort_by_key(const Host& host, Keyed* items, Keyed* spare, size_t count) {
  constexpr size_t kParts = 32;
  constexpr int kBits = 8;
  if (host.threads == 1 || count < 2 * grain_of(host, kLightGrain)) return sort_by_key(items, spare, count);

  std::atomic<uint64_t> differing = 0;
  parallel_ranges(host, count, kLightGrain, [&](size_t begin, size_t end, int /*worker*/) {
    differing |= differing_bits(items + begin, end - begin, items[0].key);
  });
  if (differing == 0) return;

  const Digit digit(differing, kBits);
  std::array<std::array<uint32_t, size_t{1} << kBits>, kParts> ends{};
  const auto for_each_item = [&](const auto& visit) {
    parallel_for(host, kParts, 1, [&](size_t part) {
      for (size_t i = count * part / kParts, end = count * (part + 1) / kParts; i < end; ++i) {
        visit(ends[part][digit.of(items[i])], items[i]);
      }
    });
  };
  for_each_item([](uint32_t& size, const Keyed& /*item*/) { ++size; });
  for (uint32_t value = 0, start = 0; value < digit.values; ++value) {
    for (auto& part : ends) start += std::exchange(part[value], start);
  }
  for_each_item([&](uint32_t& end, const Keyed& item) { spare[end++] = item; });
  parallel_for(host, digit.values, 1, [&](size_t value) {
    const size_t start = value > 0 ? ends.back()[value - 1] : 0;
    const size_t size = ends.back()[value] - start;
    sort_by_key(spare + start, items + start, size);
    std::copy_n(spare + start, size, items + start);
  });
}

void sort_row(int* row, size_t length) {
  if (length <= 4) return sort_by_network(row, length);
  if (std::is_sorted(row, row + length)) return;
  const bool sorted = length <= 16   ? sort_by_rank<16>(row, length)
                      : length <= 32 ? sort_by_rank<32>(row, length)
                                     : length <= 64 && sort_by_rank<64>(row, length);
  if (!sorted) boost::sort::pdqsort_branchless(row, row + length);
}

void sort_row(int* row, size_t length, std::vector<int>& spare) {
  constexpr size_t kLongRow = 64;
  if (length <= kLongRow) return sort_row(row, length);
  if (spare.size() < length) spare.resize(length);
  const auto bits_of = [](int v) { return static_cast<uint32_t>(v) ^ (1U << 31); };  // in signed order
  uint32_t differing = 0;
  for (size_t i = 0; i < length; ++i) differing |= bits_of(row[i]) ^ bits_of(row[0]);

  // Lowest digit first, with no more buckets than a few for each item.
  constexpr int kMaxBits = 11;
  const int bits = static_cast<int>(std::bit_width(differing | 1));
  const int passes = ((bits - 1) / std::min(kMaxBits, static_cast<int>(std::bit_width(length)))) + 1;
  const int width = ((bits - 1) / passes) + 1;
  std::array<uint32_t, size_t{1} << kMaxBits> next;
  int* from = row;
  int* to = spare.data();
  for (int shift = 0; shift < bits; shift += width, std::swap(from, to)) {
    const auto digit = [&](int v) { return (bits_of(v) >> shift) & ((1U << width) - 1); };
    std::fill_n(next.begin(), 1U << width, 0);
    for (const int v : std::span(from, length)) ++next[digit(v)];
    std::exclusive_scan(next.begin(), next.begin() + (1U << width), next.begin(), 0U);
    for (const int v : std::span(from, length)) to[next[digit(v)]++] = v;
  }
  if (from != row) std::copy_n(from, length, row);
}

}  // namespace cellsplit
