// Thread numbering and warp-wide sums for the kernels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cuda/device.cuh"

namespace cellsplit {

// The threads that share a loop: whole blocks, with warps dealt out across the blocks so that a short loop
// still uses every multiprocessor.
struct Team {
  int block;
  int blocks;

  __device__ static Team of_grid() { return {static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x)}; }

  [[nodiscard]] __device__ unsigned warp() const { return (threadIdx.x / kWarp * blocks) + block; }
  [[nodiscard]] __device__ unsigned warps() const { return blockDim.x / kWarp * blocks; }
  [[nodiscard]] __device__ unsigned thread() const { return (warp() * kWarp) + (threadIdx.x % kWarp); }
  [[nodiscard]] __device__ unsigned threads() const { return blockDim.x * blocks; }

  // Calls body(i) for each i below `count`.
  template <class Body>
  __device__ void for_each(unsigned count, Body body) const {
    for (unsigned i = thread(); i < count; i += threads()) body(i);
  }

  // Likewise, but warps stay whole: body(i, i < count) runs on all lanes.
  template <class Body>
  __device__ void for_each_in_warps(unsigned count, Body body) const {
    for (unsigned first = warp() * kWarp; first < count; first += threads()) {
      const unsigned i = first + (threadIdx.x % kWarp);
      body(i, i < count);
    }
  }
};

__device__ inline int lane() { return static_cast<int>(threadIdx.x % kWarp); }
__device__ inline unsigned lanes_below() { return (1U << lane()) - 1; }
__device__ inline int first_lane(unsigned lanes) { return __ffs(static_cast<int>(lanes)) - 1; }

// The sum over each aligned group of `width` lanes, in all of them.
template <class T>
__device__ T warp_sum(T value, int width = kWarp) {
  for (int distance = width / 2; distance > 0; distance /= 2)
    value += __shfl_xor_sync(kFullWarp, value, distance);
  return value;
}

// The sum over this lane and those below.
template <class T>
__device__ T warp_prefix_sum(T value) {
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const T below = __shfl_up_sync(kFullWarp, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

__device__ inline void atomic_add(uint64_t* total, uint64_t value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(total), value);
}

// Adds all lanes' values to a total with one atomic.
__device__ inline void add_warp_sum(uint64_t* total, uint64_t value) {
  value = warp_sum(value);
  if (lane() == 0 && value != 0) atomic_add(total, value);
}

// A number for each lane from a counter, with one atomic for all its `peers`: those of the calling `lanes`
// that name the same counter. The atomic is in flight until number() is called.
struct Ticket {
  unsigned lanes;
  unsigned peers;
  int first;

  [[nodiscard]] __device__ int number() const {
    return __shfl_sync(lanes, first, first_lane(peers)) + __popc(peers & lanes_below());
  }
};

__device__ inline Ticket draw_ticket(int* counter, unsigned lanes, unsigned peers) {
  return {lanes, peers, lane() == first_lane(peers) ? atomicAdd(counter, __popc(peers)) : 0};
}

// For lanes that all name the same counter.
__device__ inline int take_ticket(int* counter, unsigned lanes) {
  return draw_ticket(counter, lanes, lanes).number();
}

template <class Body>
__global__ void for_each_kernel(unsigned count, Body body) {
  Team::of_grid().for_each(count, body);
}

// Launches body(i) for each i below `count`.
template <class Body>
void launch_for_each(CudaDevice& device, size_t count, Body body) {
  device.launch(for_each_kernel<Body>, {device.blocks_for(count)}, static_cast<unsigned>(count), body);
}

}  // namespace cellsplit
