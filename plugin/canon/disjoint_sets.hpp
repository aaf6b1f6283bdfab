#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace cellsplit {

// Union-find in which the lowest member names each set.
class DisjointSets {
 public:
  void reset(size_t size) {
    parents_.resize(size);
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  // Takes an item out of a set that is being dissolved as a whole.
  void isolate(int item) { parents_[item] = item; }

  int find(int item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }

  void unite(int a, int b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<int> parents_;
};

}  // namespace cellsplit
