#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "common/host.hpp"

namespace cellsplit {

struct Keyed {
  uint64_t key;
  int vertex;
  int extra;  // the padding, free for the caller's use
};

inline bool keys_are_equal(const Keyed* items, size_t count) {
  for (size_t i = 1; i < count; ++i) {
    if (items[i].key != items[0].key) return false;
  }
  return true;
}

// Sorts by key, keeping the order of equal ones. `spare` is scratch of the same size.
void radix_sort(Keyed* items, Keyed* spare, size_t count);

inline void insertion_sort(Keyed* items, size_t count) {
  for (size_t i = 1; i < count; ++i) {
    const Keyed item = items[i];
    size_t j = i;
    for (; j > 0 && items[j - 1].key > item.key; --j) items[j] = items[j - 1];
    items[j] = item;
  }
}

inline void sort_by_key(Keyed* items, Keyed* spare, size_t count) {
  constexpr size_t kInsertionLimit = 16;
  if (count <= kInsertionLimit) {
    insertion_sort(items, count);
  } else {
    radix_sort(items, spare, count);
  }
}

// The same on all threads.
void parallel_sort_by_key(const Host& host, Keyed* items, Keyed* spare, size_t count);

// Sorts vertex numbers; tuned for the short rows of a sparse graph.
void sort_row(int* row, size_t length);

// The same, and faster on the long rows of hubs.
void sort_row(int* row, size_t length, std::vector<int>& spare);

}  // namespace cellsplit
