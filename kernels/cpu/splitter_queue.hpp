#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "common/host_array.hpp"

namespace cellsplit {

// The cells that still have to serve as splitters, named by start position. Those that were smaller when
// pushed come out first, to within a factor of two; among equals, the newest does.
class SplitterQueue {
 public:
  void reset(Host& host, int positions) {
    next_.reset(host, positions);
    for (int& next : next_) next = kAbsent;
    tops_.fill(kBottom);
    filled_ = 0;
  }

  [[nodiscard]] bool empty() const { return filled_ == 0; }
  [[nodiscard]] bool holds(int cell) const { return next_[cell] != kAbsent; }

  void push(int cell, int size) {
    const auto rank = std::bit_width(static_cast<unsigned>(size) / 2);
    next_[cell] = std::exchange(tops_[rank], cell);
    filled_ |= 1U << rank;
  }

  int pop() {
    int& top = tops_[std::countr_zero(filled_)];
    const int cell = top;
    top = std::exchange(next_[cell], kAbsent);
    filled_ &= filled_ - (top == kBottom ? 1 : 0);
    return cell;
  }

  void clear() {
    while (!empty()) pop();
  }

 private:
  static constexpr int kAbsent = -1;
  static constexpr int kBottom = -2;

  HostArray<int> next_;
  std::array<int, 32> tops_{};  // a stack for each size
  uint32_t filled_ = 0;         // one bit for each stack that holds a cell
};

}  // namespace cellsplit
