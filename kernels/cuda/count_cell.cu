#include <cooperative_groups.h>

#include "cuda/count_cell.cuh"
#include "cuda/count_loops.cuh"

namespace cellsplit {
namespace {

constexpr unsigned kThreads = 1024;  // with one block for each multiprocessor

// Marks the cell's vertices. If they are good, it readies the counts and returns true, on all threads.
__device__ bool admit(const CellCount& cell, unsigned vertices) {
  const Team team = Team::of_grid();
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  unsigned& verdict = cell.marks[mark_words(vertices) - 1];
  team.for_each(mark_words(vertices), [&](unsigned word) { cell.marks[word] = 0; });
  grid.sync();
  team.for_each(cell.size, [&](unsigned i) {
    if (!mark_once(cell.marks, cell.members[i], vertices)) verdict = 1;
  });
  grid.sync();
  if (verdict != 0) {
    if (team.thread() == 0) *cell.is_bad = 1;
    return false;
  }
  if (!cell.accumulate) {
    team.for_each(vertices, [&](unsigned v) { cell.counts[v] = 0; });
    grid.sync();
  }
  return true;
}

// Calls visit(target) for each arc of the cell.
template <class Visit>
__device__ void for_each_target(const RowsView& rows, const CellCount& cell, Visit visit) {
  constexpr int kWorthWideLoads = 256;
  const auto no_fetch = [](unsigned /*target*/) { return 0; };
  const auto read = [&](Span span) {
    const bool is_wide = span.length >= kWorthWideLoads;
    for (unsigned wide = __ballot_sync(kFullWarp, is_wide); wide != 0; wide &= wide - 1) {
      const size_t begin = __shfl_sync(kFullWarp, span.begin, first_lane(wide));
      const int length = __shfl_sync(kFullWarp, span.length, first_lane(wide));
      stream_words(reinterpret_cast<const unsigned*>(rows.targets), begin, begin + length, lane(), kWarp,
                   no_fetch, [&](unsigned target, int /*fetched*/) { visit(target); });
    }
    share_spans(rows, is_wide ? Span{} : span, [&](const Share& share, int /*offset*/) {
      share.for_each_arc(rows, no_fetch, [&](size_t /*arc*/, int target, int /*fetched*/) { visit(target); });
    });
  };
  const Team team = Team::of_grid();
  for_each_hub_piece(
      team, rows, [&](unsigned v) { return ((cell.marks[v / kWarp] >> (v % kWarp)) & 1) != 0; }, read);
  for_each_row(team, rows, cell.size, [&](unsigned i) { return cell.members[i]; }, read);
}

__device__ void clear_bins(unsigned* bins, unsigned count) {
  for (unsigned i = threadIdx.x; i < count; i += kThreads) bins[i] = 0;
  __syncthreads();
}

// Moves a block's histogram to the counts, and leaves it clear. Blocks start at different places, so that
// they do not queue for the same counts.
__device__ void flush_bins(unsigned* bins, unsigned count, unsigned* counts) {
  __syncthreads();
  const unsigned start = count / kWarp * blockIdx.x / gridDim.x * kWarp;
#pragma unroll 4
  for (unsigned step = threadIdx.x; step < count; step += kThreads) {
    const unsigned i = start + step - (start + step < count ? 0 : count);
    const unsigned sum = bins[i];
    if (sum != 0) atomicAdd(counts + i, sum);
    bins[i] = 0;
  }
  __syncthreads();
}

__global__ void __launch_bounds__(kThreads) count_with_atomics(RowsView rows, CellCount cell) {
  if (!admit(cell, rows.vertices)) return;
  for_each_target(rows, cell, [&](unsigned target) { atomicAdd(cell.counts + target, 1); });
}

// Reads the cell's rows once for each window of `width` vertices.
__global__ void __launch_bounds__(kThreads) count_in_windows(RowsView rows, CellCount cell, unsigned width) {
  extern __shared__ unsigned window[];
  clear_bins(window, width);
  if (!admit(cell, rows.vertices)) return;
  for (unsigned first = 0; first < static_cast<unsigned>(rows.vertices); first += width) {
    for_each_target(rows, cell, [&](unsigned target) {
      if (target - first < width) atomicAdd(window + (target - first), 1);
    });
    flush_bins(window, min(width, rows.vertices - first), cell.counts + first);
  }
}

// Each block reads an equal part of all arcs, and counts those whose source is marked.
__global__ void __launch_bounds__(kThreads)
    count_in_tiles(TilesView tiles, size_t arcs, unsigned vertices, CellCount cell) {
  __shared__ unsigned bins[kTileWindow];
  const size_t share = (arcs + gridDim.x - 1) / gridDim.x;
  size_t begin = min(arcs, share * blockIdx.x);
  const size_t end = min(arcs, begin + share);
  unsigned tile = first_passing(0, tiles.count, [&](unsigned i) { return tiles.starts[i + 1] > begin; });
  clear_bins(bins, kTileWindow);
  if (!admit(cell, vertices)) return;

  bool has_counts = false;
  for (; begin < end; ++tile) {
    const size_t tile_end = min(end, tiles.starts[tile + 1]);
    const unsigned* marks = cell.marks + (((tile % tiles.per_window) << kSourceBits) / kWarp);
    stream_words(
        tiles.arcs, begin, tile_end, threadIdx.x, kThreads,
        [&](unsigned arc) { return marks[(arc >> kTargetBits) / kWarp]; },
        [&](unsigned arc, unsigned word) {
          if (((word >> ((arc >> kTargetBits) % kWarp)) & 1) != 0) atomicAdd(bins + (arc % kTileWindow), 1);
        });
    has_counts |= begin < tile_end;
    begin = tile_end;
    if (has_counts && (begin == end || (tile + 1) % tiles.per_window == 0)) {
      flush_bins(bins, kTileWindow, cell.counts + ((tile / tiles.per_window) << kTargetBits));
      has_counts = false;
    }
  }
}

size_t widest_window(const CudaDevice& device, size_t vertices) {
  return std::min(vertices, device.shared_bytes() / sizeof(unsigned));
}

}  // namespace

CountMethod best_method(const CudaDevice& device, const RowsView& rows, size_t arcs, bool may_use_tiles) {
  // Costs in the time that it takes to stream one arc from memory.
  constexpr size_t kAtomic = 8;
  constexpr size_t kTile = 8192;
  constexpr size_t kRow = 24;
  constexpr size_t kBin = 16;
  constexpr size_t kSharedSetUp = size_t{1} << 19;
  const size_t n = rows.vertices;
  const size_t passes = ((n - 1) / widest_window(device, n)) + 1;
  const size_t row_reads = arcs + (kRow * arcs / (rows.mean_degree() + 1));
  const size_t atomics = std::max(row_reads, kAtomic * arcs);
  const size_t window = kSharedSetUp + (kBin * n) + (std::min(passes, kAtomic) * row_reads);
  const size_t tiled = kSharedSetUp + rows.arcs + (kTile * tile_layout(n).count);
  if (may_use_tiles && passes > 1 && tiled < std::min(atomics, window)) return CountMethod::tiled;
  return window < atomics ? CountMethod::window : CountMethod::atomics;
}

void launch_cell_count(CudaDevice& device, const CudaRows& rows, CountMethod method, const CellCount& cell) {
  CudaDevice::Shape shape{.blocks = device.multiprocessors(), .threads = kThreads, .cooperative = true};
  if (method == CountMethod::tiled) {
    device.launch(count_in_tiles, shape, rows.tiles.view, rows.view.arcs, rows.view.vertices, cell);
  } else if (method == CountMethod::window) {
    const size_t width = widest_window(device, rows.view.vertices);
    shape.shared_bytes = width * sizeof(unsigned);
    device.launch(count_in_windows, shape, rows.view, cell, width);
  } else {
    device.launch(count_with_atomics, shape, rows.view, cell);
  }
}

}  // namespace cellsplit
