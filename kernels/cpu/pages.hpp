#pragma once

#include <cstdint>

#include "cpu/parallel.hpp"

namespace cellsplit {

constexpr size_t kHugePageBytes = size_t{2} << 20;

// Has the system back new memory, one huge page a thread, and leaves its contents undefined. Threads that
// fill an array side by side would meet in each page, and all but one would clear a page in vain.
template <class T>
void fault_in(const Host& host, T* items, size_t count) {
  constexpr size_t kPageBytes = 4096;
  const size_t bytes = count * sizeof(T);
  if (host.threads == 1 || bytes < 2 * kHugePageBytes) return;
  const size_t before = reinterpret_cast<uintptr_t>(items) % kHugePageBytes;
  parallel_for(host, (before + bytes + kHugePageBytes - 1) / kHugePageBytes, 1, [&](size_t page) {
    const size_t end = std::min(bytes, ((page + 1) * kHugePageBytes) - before);
    for (size_t at = std::max(page * kHugePageBytes, before) - before; at < end; at += kPageBytes)
      reinterpret_cast<char*>(items)[at] = 0;
  });
}

}  // namespace cellsplit
