// The exact check on the device: compares each vertex's row with that of the first vertex in its cell. A
// thread, a warp, a block or the whole grid takes a row, whichever is the least that has room for it.

#include <cooperative_groups.h>

#include "cuda/partition.cuh"

namespace cellsplit {
namespace {

namespace cg = cooperative_groups;

constexpr int kThreadDegree = 6;
constexpr int kWarpDegree = 1024;
constexpr int kBlockDegree = 1 << 16;
constexpr int kWarpSlots = 256;
constexpr size_t kSlotBytes = sizeof(uint64_t) + sizeof(int);

// Counts of keys, with open addressing, in shared or global memory.
struct Table {
  static constexpr uint64_t kFree = ~uint64_t{0};

  uint64_t* keys;
  int* counts;
  unsigned slots;

  // Over `capacity` * kSlotBytes of memory.
  __device__ Table(void* memory, unsigned capacity)
      : keys(static_cast<uint64_t*>(memory)),
        counts(reinterpret_cast<int*>(keys + capacity)),
        slots(capacity) {}

  // Null if the key is absent and not to be added.
  [[nodiscard]] __device__ int* count_of(uint64_t key, bool add) const {
    for (auto i = static_cast<unsigned>(__umul64hi(key * kGoldenRatio, slots));;
         i = i + 1 < slots ? i + 1 : 0) {
      const uint64_t found =
          add ? atomicCAS(reinterpret_cast<unsigned long long*>(&keys[i]), kFree, key) : keys[i];
      if (found == key || (found == kFree && add)) return &counts[i];
      if (found == kFree) return nullptr;
    }
  }
};

struct Check {
  RowsView rows;
  DevicePartition partition;
  const int* names;
  uint64_t most_keys;
  unsigned block_slots;

  [[nodiscard]] __device__ uint64_t key(size_t arc) const {
    return (uint64_t{rows.kind(arc)} << 32) |
           static_cast<unsigned>(names[rows.targets[arc]] & ~DevicePartition::kFlag);
  }
  [[nodiscard]] __device__ int first_of_cell(int v) const { return partition.lab[partition.cell_of(v)]; }
  [[nodiscard]] CELLSPLIT_SHARED uint64_t slots_for(int degree) const {
    return (std::min<uint64_t>(degree, most_keys) * 3 / 2) + 1;
  }
  [[nodiscard]] __device__ int* deferred(int tier) const { return partition.spare(4 + tier); }
  __device__ void fail() const { partition.mailbox->verdict.failed = 1; }

  __device__ void compare_short(int v, int first, int degree) const {
    uint64_t mine[kThreadDegree];
    uint64_t theirs[kThreadDegree];
#pragma unroll
    for (int i = 0; i < kThreadDegree; ++i) {
      mine[i] = i < degree ? key(rows.offsets[v] + i) : Table::kFree;
      theirs[i] = i < degree ? key(rows.offsets[first] + i) : Table::kFree;
    }
#pragma unroll
    for (const uint64_t wanted : mine) {
      int surplus = 0;
#pragma unroll
      for (int i = 0; i < kThreadDegree; ++i)
        surplus += static_cast<int>(mine[i] == wanted) - static_cast<int>(theirs[i] == wanted);
      if (surplus != 0) fail();
    }
  }

  // The rows have equal degrees, so it is enough that no key occurs too often.
  template <class Group>
  __device__ void compare(const Group& group, Table table, int v) const {
    const int degree = rows.degree(v);
    table.slots = static_cast<unsigned>(std::min<uint64_t>(table.slots, slots_for(degree)));
    const auto for_each = [&](unsigned count, auto body) {
      for (auto i = static_cast<unsigned>(group.thread_rank()); i < count;
           i += static_cast<unsigned>(group.num_threads()))
        body(i);
      group.sync();
    };
    const size_t theirs = rows.offsets[first_of_cell(v)];
    for_each(table.slots, [&](unsigned i) {
      table.keys[i] = Table::kFree;
      table.counts[i] = 0;
    });
    for_each(degree, [&](unsigned i) { atomicAdd(table.count_of(key(theirs + i), true), 1); });
    for_each(degree, [&](unsigned i) {
      int* count = table.count_of(key(rows.offsets[v] + i), false);
      if (count == nullptr || atomicSub(count, 1) <= 0) fail();
    });
  }
};

__global__ void compare_by_warps(const __grid_constant__ Check check, unsigned count, bool touched_only) {
  __shared__ uint64_t tables[kBlock / kWarp][kWarpSlots * kSlotBytes / sizeof(uint64_t)];
  const DevicePartition& partition = check.partition;
  const auto warp = cg::tiled_partition<kWarp>(cg::this_thread_block());
  Team::of_grid().for_each_in_warps(count, [&](unsigned i, bool in_range) {
    const int v = in_range && touched_only ? partition.touched[i].vertex : static_cast<int>(i);
    const int first =
        in_range && partition.places[v] != DevicePartition::kSingleton ? check.first_of_cell(v) : v;
    bool needs_warp = false;
    if (first != v) {
      const int degree = check.rows.degree(v);
      if (degree != check.rows.degree(first)) {
        check.fail();
      } else if (degree <= kThreadDegree) {
        check.compare_short(v, first, degree);
      } else if (degree <= kWarpDegree && check.slots_for(degree) <= kWarpSlots) {
        needs_warp = true;
      } else {
        const int tier = degree <= kBlockDegree && check.slots_for(degree) <= check.block_slots ? 0 : 1;
        check.deferred(tier)[atomicAdd(&partition.mailbox->verdict.deferred[tier], 1)] = v;
      }
    }
    for (unsigned pending = warp.ballot(needs_warp); pending != 0; pending &= pending - 1) {
      check.compare(warp, Table(tables[threadIdx.x / kWarp], kWarpSlots), warp.shfl(v, first_lane(pending)));
    }
  });
}

__global__ void compare_by_blocks(const __grid_constant__ Check check, unsigned count) {
  extern __shared__ uint64_t table[];
  for (unsigned i = blockIdx.x; i < count; i += gridDim.x) {
    check.compare(cg::this_thread_block(), Table(table, check.block_slots), check.deferred(0)[i]);
  }
}

__global__ void compare_by_grid(const __grid_constant__ Check check, unsigned count) {
  const DevicePartition& partition = check.partition;
  const Table table(partition.fragments,
                    static_cast<unsigned>(partition.n * sizeof(DevicePartition::Fragment) / kSlotBytes));
  for (unsigned i = 0; i < count; ++i) check.compare(cg::this_grid(), table, check.deferred(1)[i]);
}

}  // namespace

bool cells_agree(CudaDevice& device, const RowsView& rows, const DevicePartition& partition,
                 const Census& census, bool last_round_only) {
  Check check{rows, partition, last_round_only ? partition.remembered : partition.names,
              uint64_t{rows.kind_count} * census.cells};
  check.block_slots = static_cast<unsigned>(
      std::min<uint64_t>(check.slots_for(rows.max_degree), device.shared_bytes() / kSlotBytes));
  Mailbox* mailbox = partition.mailbox;
  const unsigned count = last_round_only ? census.touched : partition.n;
  device.fill_bytes(&mailbox->verdict, 0, sizeof(Verdict));
  device.launch(compare_by_warps, {device.blocks_for(count)}, check, count, last_round_only);
  const auto [failed, deferred] = device.read(&mailbox->verdict);
  if (failed != 0 || deferred[0] + deferred[1] == 0) return failed == 0;

  if (deferred[0] > 0) {
    const int blocks = device.blocks_for(size_t{kBlock} * deferred[0]);
    device.launch(compare_by_blocks, {.blocks = blocks, .shared_bytes = check.block_slots * kSlotBytes},
                  check, deferred[0]);
  }
  if (deferred[1] > 0)
    device.launch(compare_by_grid, {.blocks = device.multiprocessors(), .cooperative = true}, check,
                  deferred[1]);
  return device.read(&mailbox->verdict).failed == 0;
}

}  // namespace cellsplit
