#pragma once

#include <algorithm>

#include "common/host_array.hpp"
#include "cpu/pages.hpp"

namespace cellsplit::io {

// Like std::vector, but new items are uninitialized, and large arrays sit on huge pages and move in parallel.
template <class T>
class GrowingArray {
 public:
  void reserve(Host& host, size_t capacity) {
    if (capacity <= items_.size()) return;
    HostArray<T> larger(host, std::max(capacity, 2 * items_.size()));
    fault_in(host, larger.data(), size_);
    backed_ = size_;
    parallel_copy(host, larger.data(), items_.data(), size_ * sizeof(T));
    items_.swap(larger);
  }

  void resize(Host& host, size_t size) {
    reserve(host, size);
    size_ = size;
  }

  // Makes room for all threads to fill the array up to `size`.
  void prepare(Host& host, size_t size) {
    reserve(host, size);
    if (size <= backed_) return;
    const size_t begin = std::max(backed_, size_);
    backed_ = std::min(items_.size(), std::max(size, begin + (host.threads * kHugePageBytes / sizeof(T))));
    fault_in(host, items_.data() + begin, backed_ - begin);
  }

  void push_back(Host& host, const T& item) {
    reserve(host, size_ + 1);
    items_[size_++] = item;
  }

  void clear() { size_ = 0; }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t capacity() const { return items_.size(); }
  [[nodiscard]] T* begin() { return items_.data(); }
  [[nodiscard]] T* end() { return begin() + size_; }
  [[nodiscard]] const T* begin() const { return items_.data(); }
  [[nodiscard]] const T* end() const { return begin() + size_; }
  T& operator[](size_t i) { return items_[i]; }
  const T& operator[](size_t i) const { return items_[i]; }

 private:
  HostArray<T> items_;
  size_t size_ = 0;
  size_t backed_ = 0;  // how many items are known to have their pages
};

}  // namespace cellsplit::io
