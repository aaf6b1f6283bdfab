#pragma once

#include <atomic>
#include <cstdint>

namespace cellsplit {

enum class Memory { host, device };
enum class Gather { automatic, push, pull };
enum class Handoff { automatic, never, every_round };

// See cellsplit_tuning. Zero leaves the choice to the library.
struct Tuning {
  Gather gather = Gather::automatic;
  Handoff handoff = Handoff::automatic;
  int signature_bits = 0;
  int grain = 0;
  int max_blocks = 0;
  int shared_memory_limit = 0;
};

// See cellsplit_counters.
struct Counters {
  std::atomic<uint64_t> host_allocations = 0;  // workers allocate too
  uint64_t device_allocations = 0;
  uint64_t device_bytes = 0;
  uint64_t peak_device_bytes = 0;
  uint64_t bytes_to_device = 0;
  uint64_t bytes_to_host = 0;
  uint64_t graph_uploads = 0;
  uint64_t launches = 0;
};

// What every loop needs from its context.
struct Host {
  int threads = 1;
  Tuning tuning;
  Counters counters;
};

}  // namespace cellsplit
