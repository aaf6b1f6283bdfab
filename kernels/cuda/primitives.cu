#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda/functional>

#include "cuda/primitives.cuh"

namespace cellsplit {
namespace {

void finish(CudaDevice& device, const Temporary& temporary, cudaError_t result, const char* doing) {
  check(result, doing);
  if (temporary.bytes != nullptr) ++device.host().counters.launches;
}

}  // namespace

void sort_rows(CudaDevice& device, DeviceArray<int>& targets, const Rows& rows) {
  auto spare = device.allocate<int>(rows.arcs);
  cub::DoubleBuffer<int> buffer(targets.get(), spare.get());
  Temporary temporary;
  const auto sort = [&] {
    finish(device, temporary,
           cub::DeviceSegmentedSort::SortKeys(temporary.bytes, temporary.size, buffer,
                                              static_cast<int>(rows.arcs), rows.vertices, rows.offsets,
                                              rows.offsets + 1, device.stream()),
           "sorting rows");
  };
  sort();
  device.carve([&](Carver& carver) { carver.take(temporary.bytes, temporary.size); });
  sort();
  if (buffer.Current() != targets.get()) targets.swap(spare);
}

void sort_pairs(CudaDevice& device, Temporary& temporary, SortBuffer& keys, SortBuffer& values, int count,
                int bits) {
  cub::DoubleBuffer<int> key_buffer(keys.data, keys.spare);
  cub::DoubleBuffer<int> value_buffer(values.data, values.spare);
  finish(device, temporary,
         cub::DeviceRadixSort::SortPairs(temporary.bytes, temporary.size, key_buffer, value_buffer, count, 0,
                                         bits, device.stream()),
         "sorting");
  keys = {key_buffer.Current(), key_buffer.Alternate()};
  values = {value_buffer.Current(), value_buffer.Alternate()};
}

void running_sum(CudaDevice& device, Temporary& temporary, int* items, int count) {
  finish(device, temporary,
         cub::DeviceScan::InclusiveSum(temporary.bytes, temporary.size, items, items, count, device.stream()),
         "summing");
}

void running_wide_sum(CudaDevice& device, Temporary& temporary, unsigned long long* items, int count) {
  finish(device, temporary,
         cub::DeviceScan::InclusiveSum(temporary.bytes, temporary.size, items, items, count, device.stream()),
         "summing");
}

void running_max(CudaDevice& device, Temporary& temporary, int* items, int count) {
  finish(device, temporary,
         cub::DeviceScan::InclusiveScan(temporary.bytes, temporary.size, items, items, ::cuda::maximum<>{},
                                        count, device.stream()),
         "scanning");
}

}  // namespace cellsplit
