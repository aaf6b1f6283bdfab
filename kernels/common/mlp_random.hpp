// Random numbers without state: any thread of either back end can compute any of them.
#pragma once

#include <cstdint>

#include "common/hash.hpp"

namespace cellsplit {

enum class Purpose : uint64_t { first_weights = 1, shuffling, evolution };

class RandomStream {
 public:
  RandomStream() = default;
  CELLSPLIT_SHARED RandomStream(uint64_t seed, Purpose purpose)
      : key_(mix(mix(seed) + (static_cast<uint64_t>(purpose) * kGoldenRatio))) {}

  [[nodiscard]] CELLSPLIT_SHARED uint64_t bits(uint64_t counter) const {
    return mix(key_ + (counter * kGoldenRatio));
  }

  // An independent stream for each number.
  [[nodiscard]] CELLSPLIT_SHARED RandomStream branch(uint64_t number) const {
    RandomStream stream;
    stream.key_ = bits(number);
    return stream;
  }

  [[nodiscard]] CELLSPLIT_SHARED int below(uint64_t counter, int bound) const {
    return static_cast<int>(((bits(counter) >> 32) * static_cast<uint32_t>(bound)) >> 32);
  }

  // In [0, 1).
  [[nodiscard]] CELLSPLIT_SHARED double uniform(uint64_t counter) const {
    return static_cast<double>(bits(counter) >> 11) * 0x1p-53;
  }

  // Mean 0, deviation 1 and nearly normal: a sum of four uniform numbers, which every machine rounds alike.
  [[nodiscard]] CELLSPLIT_SHARED float bell(uint64_t counter) const {
    const uint64_t word = bits(counter);
    const auto sum =
        static_cast<int>((word & 0xffff) + ((word >> 16) & 0xffff) + ((word >> 32) & 0xffff) + (word >> 48));
    return static_cast<float>(sum - (2 * 0xffff)) * (1.7320508F / 0x10000);
  }

 private:
  uint64_t key_ = 0;
};

// The order in which a member sees the samples in an epoch, which counts from 0 over all calls.
class SampleOrder {
 public:
  CELLSPLIT_SHARED SampleOrder(bool shuffle, uint64_t seed, int64_t epoch, int count)
      : count_(shuffle ? count : 0) {
    if (!shuffle) return;
    key_ = RandomStream(seed, Purpose::shuffling).bits(epoch);
    while ((uint64_t{1} << (2 * half_bits_)) < count_) ++half_bits_;
  }

  // A Feistel network permutes a power of four; repeating it until the result is in range permutes the range.
  CELLSPLIT_SHARED int operator[](int position) const {
    if (count_ == 0) return position;
    constexpr int kRounds = 4;
    const uint32_t mask = (1U << half_bits_) - 1;
    auto index = static_cast<uint32_t>(position);
    do {
      uint32_t left = index >> half_bits_;
      uint32_t right = index & mask;
      for (int round = 0; round < kRounds; ++round) {
        uint32_t noise = (right + static_cast<uint32_t>(key_ >> (10 * round))) * 0x9e3779b1U;
        noise = ((noise ^ (noise >> 15)) * 0x85ebca6bU) >> 16;
        const uint32_t next = left ^ (noise & mask);
        left = right;
        right = next;
      }
      index = (left << half_bits_) | right;
    } while (index >= count_);
    return static_cast<int>(index);
  }

 private:
  uint64_t key_ = 0;
  uint32_t count_;  // 0 keeps the order
  int half_bits_ = 1;
};

}  // namespace cellsplit
