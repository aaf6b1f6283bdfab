// Loops that the counting kernels share.
#pragma once

#include "cuda/team.cuh"

namespace cellsplit {

// The lowest i in [low, high) that passes a test which, once passed, stays passed; else `high`.
template <class Test>
__device__ unsigned first_passing(unsigned low, unsigned high, Test test) {
  while (low < high) {
    const unsigned middle = low + ((high - low) / 2);
    if (test(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

// first_passing() by a whole warp, which needs a fifth of the steps.
template <class Test>
__device__ unsigned first_passing_in_warp(unsigned low, unsigned high, Test test) {
  while (low < high) {
    const unsigned step = ((high - low) / kWarp) + 1;
    const unsigned probe = low + ((lane() + 1) * step) - 1;
    low += step * first_lane(__ballot_sync(kFullWarp, probe >= high || test(probe)));
    high = min(high, low + step - 1);
  }
  return low;
}

// A load that tells the caches not to keep the data.
__device__ inline uint4 load_once(const uint4* address) {
  uint4 value;
  asm volatile("ld.global.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(value.x), "=r"(value.y), "=r"(value.z), "=r"(value.w)
               : "l"(address));
  return value;
}

// Reads items[begin .. end) in 16-byte loads, as thread `rank` of at least a warp's `threads`, and calls
// use(true, item, fetch(item)) for each. A round's loads are in flight during the round before. To do without
// branches, a short round is filled up with use(false, ...) on repeats. `items` is aligned.
template <class Item, class Fetch, class Use>
__device__ void stream_items(const Item* items, size_t begin, size_t end, unsigned rank, unsigned threads,
                             Fetch fetch, Use use) {
  constexpr unsigned kLoadsPerRound = 2;
  constexpr unsigned kPerLoad = sizeof(uint4) / sizeof(Item);
  constexpr unsigned kPerRound = kLoadsPerRound * kPerLoad;
  const size_t body_begin = min(end, (begin + kPerLoad - 1) / kPerLoad * kPerLoad);
  const size_t loads = (end - body_begin) / kPerLoad;
  const size_t edge = begin + rank < body_begin ? begin + rank : begin + rank + (kPerLoad * loads);
  const Item edge_item = edge < end ? items[edge] : 0;

  const uint4* body = reinterpret_cast<const uint4*>(items) + (body_begin / kPerLoad);
  uint4 ahead[kLoadsPerRound] = {};
  const auto load_round = [&](size_t first) {
    if (first >= loads) return;
#pragma unroll
    for (unsigned k = 0; k < kLoadsPerRound; ++k)
      ahead[k] = load_once(body + min(first + (k * threads), loads - 1));
  };
  load_round(rank);
  for (size_t first = rank; first < loads; first += kLoadsPerRound * threads) {
    Item loaded[kPerRound];
    decltype(fetch(0)) fetched[kPerRound];
    memcpy(loaded, ahead, sizeof ahead);
    load_round(first + (kLoadsPerRound * threads));
#pragma unroll
    for (unsigned i = 0; i < kPerRound; ++i) fetched[i] = fetch(loaded[i]);
#pragma unroll
    for (unsigned i = 0; i < kPerRound; ++i)
      use(first + (i / kPerLoad * threads) < loads, loaded[i], fetched[i]);
  }
  if (edge < end) use(true, edge_item, fetch(edge_item));
}

// Sets a vertex's bit, and returns false if it is out of range or the bit was set.
__device__ inline bool mark_once(unsigned* marks, unsigned v, unsigned vertices) {
  const unsigned bit = 1U << (v % kWarp);
  return v < vertices && (atomicOr(marks + (v / kWarp), bit) & bit) == 0;
}

}  // namespace cellsplit
