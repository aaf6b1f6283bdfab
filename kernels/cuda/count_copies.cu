#include "cuda/count_copies.cuh"
#include "cuda/primitives.cuh"
#include "cuda/rows.cuh"

namespace cellsplit {
namespace {

size_t parts_of(size_t count, int bits) { return (count + (size_t{1} << bits) - 1) >> bits; }

// The tiles come from a counting sort into buckets: each window's arcs from one group of sources.
struct Buckets {
  int group_bits;
  unsigned per_window;
  unsigned long long* ends;

  [[nodiscard]] __device__ unsigned long long* end_of(unsigned source, unsigned target) const {
    return ends + (size_t{target >> kTargetBits} * per_window) + (source >> group_bits);
  }
};

// The smallest groups whose buckets fit in scratch, down to those that share a cache line of a bitmap.
Buckets plan_buckets(size_t vertices) {
  constexpr int kCacheLineBits = 10;
  const size_t most = std::min(4 * vertices, size_t{1} << 30);
  int bits = kCacheLineBits;
  while (parts_of(vertices, kTargetBits) * parts_of(vertices, bits) > most) ++bits;
  return {bits, static_cast<unsigned>(parts_of(vertices, bits)), nullptr};
}

__global__ void size_buckets(RowsView rows, Buckets buckets) {
  for_each_arc(Team::of_grid(), rows,
               [&](int source, size_t /*arc*/, int target) { atomicAdd(buckets.end_of(source, target), 1); });
}

// Fills each bucket from its end, which leaves its start in `ends`.
__global__ void fill_buckets(RowsView rows, Buckets buckets, unsigned* arcs) {
  for_each_arc(Team::of_grid(), rows, [&](unsigned source, size_t /*arc*/, unsigned target) {
    arcs[atomicAdd(buckets.end_of(source, target), ~0ULL) - 1] =
        (source << kTargetBits) | (target % kTileWindow);
  });
}

__global__ void find_starts(TilesView tiles, Buckets buckets, size_t arcs, uint64_t* starts) {
  Team::of_grid().for_each(tiles.count + 1, [&](unsigned tile) {
    const unsigned source = (tile % tiles.per_window) << kSourceBits;
    starts[tile] =
        tile < tiles.count ? *buckets.end_of(source, (tile / tiles.per_window) << kTargetBits) : arcs;
  });
}

__global__ void narrow(RowsView rows, uint16_t* targets) {
  const Team team = Team::of_grid();
  for (size_t arc = team.thread(); arc < rows.arcs; arc += team.threads()) targets[arc] = rows.targets[arc];
}

}  // namespace

DeviceArray<uint16_t> narrow_targets(CudaDevice& device, const RowsView& rows) {
  auto targets = device.allocate<uint16_t>(rows.arcs);
  device.launch(narrow, {device.blocks_for(rows.arcs)}, rows, targets.get());
  return targets;
}

TilesView tile_layout(unsigned vertices) {
  const auto per_window = static_cast<unsigned>(parts_of(vertices, kSourceBits));
  return {.count = static_cast<unsigned>(parts_of(vertices, kTargetBits)) * per_window,
          .per_window = per_window};
}

Tiles build_tiles(CudaDevice& device, const RowsView& rows) {
  Tiles tiles{tile_layout(rows.vertices)};
  tiles.arcs = device.allocate<unsigned>(rows.arcs);
  tiles.starts = device.allocate<uint64_t>(size_t{tiles.view.count} + 1);
  tiles.view.arcs = tiles.arcs.get();
  tiles.view.starts = tiles.starts.get();

  Buckets buckets = plan_buckets(rows.vertices);
  const auto count = static_cast<int>(parts_of(rows.vertices, kTargetBits) * buckets.per_window);
  Temporary temporary;
  running_wide_sum(device, temporary, buckets.ends, count);
  device.carve([&](Carver& carver) {
    carver.take(buckets.ends, count);
    carver.take(temporary.bytes, temporary.size);
  });
  const CudaDevice::Shape all_rows{device.blocks_for(std::max<size_t>(rows.vertices, rows.arcs / 4))};
  device.fill_bytes(buckets.ends, 0, count * sizeof *buckets.ends);
  device.launch(size_buckets, all_rows, rows, buckets);
  running_wide_sum(device, temporary, buckets.ends, count);
  device.launch(fill_buckets, all_rows, rows, buckets, tiles.arcs.get());
  device.launch(find_starts, {device.blocks_for(tiles.view.count)}, tiles.view, buckets, rows.arcs,
                tiles.starts.get());
  return tiles;
}

}  // namespace cellsplit
