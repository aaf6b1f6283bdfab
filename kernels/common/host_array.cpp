#include "common/host_array.hpp"

#include <sys/mman.h>

#include <cstdint>

#include "common/error.hpp"

namespace cellsplit {

void* allocate_host(Host& host, size_t count, size_t item_size) {
  constexpr size_t kHugePage = size_t{2} << 20;
  void* memory = nullptr;
  if (count < PTRDIFF_MAX / item_size) {
    const size_t bytes = count * item_size;
    if (bytes < kHugePage / 2) {
      memory = std::malloc(bytes);
    } else {
      // Graph algorithms jump around, so they spend much of their time on TLB misses with small pages.
      const size_t rounded = (bytes + kHugePage - 1) / kHugePage * kHugePage;
      memory = std::aligned_alloc(kHugePage, rounded);
      if (memory != nullptr) madvise(memory, rounded, MADV_HUGEPAGE);
    }
  }
  if (memory == nullptr) {
    fail(Status::out_of_memory, "no host memory for ", count, " items of ", item_size, " bytes");
  }
  host.counters.host_allocations.fetch_add(1, std::memory_order_relaxed);
  return memory;
}

}  // namespace cellsplit
