#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "common/host_array.hpp"

namespace cellsplit {

// The cells that still have to serve as splitters, named by start position. Those that were smaller when
// pushed come out first, to within a factor of two; among equals, the oldest does.
class SplitterQueue {
 public:
  void reset(Host& host, int positions) {
    next_.reset(host, positions);
    for (int& next : next_) next = kAbsent;
    filled_ = 0;
  }

  [[nodiscard]] bool empty() const { return filled_ == 0; }
  [[nodiscard]] bool holds(int cell) const { return next_[cell] != kAbsent; }

  void push(int cell, int size) {
    const auto rank = static_cast<int>(std::bit_width(static_cast<unsigned>(size))) - 1;
    List& list = lists_[rank];
    int& link = ((filled_ >> rank) & 1) != 0 ? next_[list.last] : list.first;
    link = list.last = next_[cell] = cell;
    filled_ |= 1U << rank;
  }

  int pop() {
    List& list = lists_[std::countr_zero(filled_)];
    const int cell = list.first;
    list.first = std::exchange(next_[cell], kAbsent);
    if (cell == list.last) filled_ &= filled_ - 1;
    return cell;
  }

  void clear() {
    while (!empty()) pop();
  }

 private:
  static constexpr int kAbsent = -1;

  struct List {
    int first;
    int last;
  };

  HostArray<int> next_;
  std::array<List, 32> lists_{};
  uint32_t filled_ = 0;  // one bit for each list that holds a cell
};

}  // namespace cellsplit
