#pragma once

#include <algorithm>

#include "common/host_array.hpp"
#include "cpu/parallel.hpp"

namespace cellsplit::io {

// Like std::vector, but new items are uninitialized, and large arrays sit on huge pages and move in parallel.
template <class T>
class GrowingArray {
 public:
  void reserve(Host& host, size_t capacity) {
    if (capacity <= items_.size()) return;
    HostArray<T> larger(host, std::max(capacity, 2 * items_.size()));
    parallel_copy(host, larger.data(), items_.data(), size_ * sizeof(T));
    items_.swap(larger);
  }

  void resize(Host& host, size_t size) {
    reserve(host, size);
    size_ = size;
  }

  void push_back(Host& host, const T& item) {
    reserve(host, size_ + 1);
    items_[size_++] = item;
  }

  void clear() { size_ = 0; }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] T* begin() { return items_.data(); }
  [[nodiscard]] T* end() { return begin() + size_; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return begin() + size_; }
  T& operator[](size_t i) { return items_[i]; }
  const T& operator[](size_t i) const { return items_[i]; }

 private:
  HostArray<T> items_;
  size_t size_ = 0;
};

}  // namespace cellsplit::io
