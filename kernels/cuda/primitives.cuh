// CUB's device-wide algorithms, instantiated once because they are slow to compile.
#pragma once

#include "cuda/device.cuh"

namespace cellsplit {

// Scratch for one of the calls below. With null `bytes`, the call only sets `size` to what it needs.
struct Temporary {
  char* bytes = nullptr;
  size_t size = 0;
};

// Sorts each row, which may replace the array. There are at most INT_MAX arcs.
void sort_rows(CudaDevice& device, DeviceArray<int>& targets, const Rows& rows);

// Two arrays of one size: the data, and room to sort it. A sort may swap them.
struct SortBuffer {
  int* data;
  int* spare;
};

// A stable sort by keys in [0, 2^bits).
void sort_pairs(CudaDevice& device, Temporary& temporary, SortBuffer& keys, SortBuffer& values, int count,
                int bits);

// Inclusive scans, in place.
void running_sum(CudaDevice& device, Temporary& temporary, int* items, int count);
void running_wide_sum(CudaDevice& device, Temporary& temporary, unsigned long long* items, int count);
void running_max(CudaDevice& device, Temporary& temporary, int* items, int count);

}  // namespace cellsplit
