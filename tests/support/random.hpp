// Seeded random numbers that are the same with every standard library and thread count.
#pragma once

#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace cellsplit::test {

// SplitMix64. Each (seed, stream) is a sequence of its own, so parallel loops take one stream an item.
class Random {
 public:
  explicit constexpr Random(uint64_t seed, uint64_t stream = 0)
      : state_(scramble(scramble(seed + kStep) + stream)) {}

  constexpr uint64_t next() { return scramble(state_ += kStep); }

  // Uniform in [0, bound).
  int below(int bound) { return static_cast<int>((next() >> 32) * static_cast<uint64_t>(bound) >> 32); }

  // Uniform in [0, 1).
  constexpr double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  bool chance(double probability) { return unit() < probability; }

  std::vector<int> permutation(int size) {
    std::vector<int> order(size);
    std::iota(order.begin(), order.end(), 0);
    for (int i = size - 1; i > 0; --i) std::swap(order[i], order[below(i + 1)]);
    return order;
  }

 private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15;

  static constexpr uint64_t scramble(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  uint64_t state_;
};

}  // namespace cellsplit::test
