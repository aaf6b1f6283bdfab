#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

#include "common/host.hpp"

namespace cellsplit {

// Uninitialized memory, on huge pages when large. Release it with free().
void* allocate_host(Host& host, size_t count, size_t item_size);

// A counted host allocation that only grows, so that steady-state calls allocate nothing.
template <class T>
class HostArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  HostArray() = default;
  HostArray(Host& host, size_t size) { reset(host, size); }
  HostArray(HostArray&& other) noexcept { swap(other); }
  HostArray& operator=(HostArray&& other) noexcept {
    HostArray(std::move(other)).swap(*this);
    return *this;
  }
  HostArray(const HostArray&) = delete;
  HostArray& operator=(const HostArray&) = delete;
  ~HostArray() = default;

  // Returns whether it allocated, which leaves the items undefined. Otherwise they keep their values.
  bool reset(Host& host, size_t size) {
    const bool grows = size > capacity_;
    if (grows) {
      *this = {};
      items_.reset(static_cast<T*>(allocate_host(host, size, sizeof(T))));
      capacity_ = size;
    }
    size_ = size;
    return grows;
  }

  void swap(HostArray& other) noexcept {
    items_.swap(other.items_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* data() { return items_.get(); }
  [[nodiscard]] const T* data() const { return items_.get(); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] T* end() { return data() + size_; }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size_; }
  T& operator[](size_t i) { return data()[i]; }
  const T& operator[](size_t i) const { return data()[i]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };
  std::unique_ptr<T, Free> items_;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace cellsplit
