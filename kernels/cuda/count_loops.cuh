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

// Reads words[begin .. end) in 16-byte loads, several at a time, as thread `rank` of `threads`. Calls
// use(word, fetch(word)) for each; the fetches of a round are in flight together. `words` is aligned.
template <class Fetch, class Use>
__device__ void stream_words(const unsigned* words, size_t begin, size_t end, unsigned rank, unsigned threads,
                             Fetch fetch, Use use) {
  constexpr unsigned kInFlight = 4;
  const size_t body_begin = min(end, (begin + 3) / 4 * 4);
  const size_t quads = (end - body_begin) / 4;
  const size_t edge = begin + rank < body_begin ? begin + rank : begin + rank + (4 * quads);
  const unsigned edge_word = edge < end ? words[edge] : 0;

  const uint4* body = reinterpret_cast<const uint4*>(words) + (body_begin / 4);
  for (size_t first = rank; first < quads; first += kInFlight * threads) {
    const auto is_live = [&](unsigned k) { return first + (k * threads) < quads; };
    uint4 loaded[kInFlight] = {};
    decltype(fetch(0)) fetched[kInFlight][4];
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k) {
      if (is_live(k)) loaded[k] = __ldcs(body + first + (k * threads));
    }
    // Fetching for the word 0 in place of a missing one keeps this free of branches.
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k) {
      fetched[k][0] = fetch(loaded[k].x);
      fetched[k][1] = fetch(loaded[k].y);
      fetched[k][2] = fetch(loaded[k].z);
      fetched[k][3] = fetch(loaded[k].w);
    }
#pragma unroll
    for (unsigned k = 0; k < kInFlight; ++k) {
      if (is_live(k)) use(loaded[k].x, fetched[k][0]);
      if (is_live(k)) use(loaded[k].y, fetched[k][1]);
      if (is_live(k)) use(loaded[k].z, fetched[k][2]);
      if (is_live(k)) use(loaded[k].w, fetched[k][3]);
    }
  }
  if (edge < end) use(edge_word, fetch(edge_word));
}

// Sets a vertex's bit, and returns false if it is out of range or the bit was set.
__device__ inline bool mark_once(unsigned* marks, unsigned v, unsigned vertices) {
  const unsigned bit = 1U << (v % kWarp);
  return v < vertices && (atomicOr(marks + (v / kWarp), bit) & bit) == 0;
}

}  // namespace cellsplit
