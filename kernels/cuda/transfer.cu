// Moves pageable host memory at the speed of the bus, through the device's ring of pinned slots.

#include "cpu/parallel.hpp"
#include "cuda/device.cuh"

namespace cellsplit {
namespace {

// Calls visit(part) on consecutive parts of a copy.
template <class Visit>
void for_each_part(const Copy& copy, size_t part_bytes, const Visit& visit) {
  if (copy.to == nullptr || copy.from == nullptr) return;
  for (size_t done = 0; done < copy.bytes; done += part_bytes) {
    visit(Copy{static_cast<char*>(copy.to) + done, static_cast<const char*>(copy.from) + done,
               std::min(part_bytes, copy.bytes - done)});
  }
}

// Short copies take short parts too, so that the threads and the bus still overlap.
size_t part_bytes_for(const Copy& copy, size_t slot_bytes) {
  return copy.bytes > 2 * slot_bytes ? slot_bytes : slot_bytes / 2;
}

}  // namespace

void CudaDevice::enqueue_copy(const Copy& copy, Memory from) {
  constexpr const char* kDoing = "copying to the device";
  if (from == Memory::device) {
    for_each_part(copy, copy.bytes, [&](const Copy& all) {
      check(cudaMemcpyAsync(all.to, all.from, all.bytes, cudaMemcpyDefault, stream_), kDoing);
    });
    return;
  }
  for_each_part(copy, part_bytes_for(copy, kSlotBytes), [&](const Copy& part) {
    const size_t turn = next_turn_++;
    check(cudaEventSynchronize(slot_moved(turn)), kDoing);
    parallel_copy(host_, slot(turn), part.from, part.bytes);
    check(cudaMemcpyAsync(part.to, slot(turn), part.bytes, cudaMemcpyHostToDevice, stream_), kDoing);
    check(cudaEventRecord(slot_moved(turn), stream_), kDoing);
    host_.counters.bytes_to_device += part.bytes;
  });
}

void CudaDevice::to_device(std::initializer_list<Copy> copies) {
  const DeviceScope entered = scope();
  for (const Copy& copy : copies) enqueue_copy(copy, Memory::host);
  synchronize();
}

void CudaDevice::to_host(std::initializer_list<Copy> copies) {
  constexpr const char* kDoing = "running kernels or copying their results";
  const DeviceScope entered = scope();
  std::array<Copy, kSlots> in_flight{};
  size_t oldest = next_turn_;
  const auto deliver_oldest = [&] {
    check(cudaEventSynchronize(slot_moved(oldest)), kDoing);
    const Copy& part = in_flight[oldest % kSlots];
    parallel_copy(host_, part.to, slot(oldest), part.bytes);
    host_.counters.bytes_to_host += part.bytes;
    ++oldest;
  };
  for (const Copy& copy : copies) {
    for_each_part(copy, part_bytes_for(copy, kSlotBytes), [&](const Copy& part) {
      if (next_turn_ - oldest == kSlots) deliver_oldest();
      const size_t turn = next_turn_++;
      in_flight[turn % kSlots] = part;
      check(cudaMemcpyAsync(slot(turn), part.from, part.bytes, cudaMemcpyDeviceToHost, stream_), kDoing);
      check(cudaEventRecord(slot_moved(turn), stream_), kDoing);
    });
  }
  while (oldest < next_turn_) deliver_oldest();
}

}  // namespace cellsplit
