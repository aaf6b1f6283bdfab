#include <cooperative_groups.h>

#include "cuda/count_cell.cuh"
#include "cuda/count_loops.cuh"

namespace cellsplit {
namespace {

constexpr unsigned kThreads = 1024;  // with one block for each multiprocessor

// A row of this length is worth a warp's 16-byte loads.
constexpr int kLongRow = 256;

// A row is as much work as its arcs and this many more.
constexpr uint64_t kRowWork = 16;

// CellScratch::tickets counts parcels above this bit, and their work below it.
constexpr int kParcelShift = 37;

// Marks the cell's vertices, and calls visit(i, vertex) on whole warps, with -1 for a bad or missing vertex.
// If all are good, it readies the counts and returns true, on all threads.
template <class Visit>
__device__ bool admit(const CellCount& cell, unsigned vertices, Visit visit) {
  const Team team = Team::of_grid();
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  unsigned* marks = cell.scratch.marks;
  unsigned& verdict = marks[mark_words(vertices) - 1];
  team.for_each(mark_words(vertices), [&](unsigned word) { marks[word] = 0; });
  if (team.thread() == 0) *cell.scratch.tickets = 0;
  grid.sync();
  team.for_each_in_warps(cell.size, [&](unsigned i, bool is_live) {
    const unsigned v = is_live ? cell.members[i] : vertices;
    visit(i, v < vertices ? static_cast<int>(v) : -1);
    if (is_live && !mark_once(marks, v, vertices)) verdict = 1;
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

// Also lays the parcels end to end. One atomic gives each its place in the list and in the work, which
// spares a scan.
__device__ bool admit_in_parcels(const CellCount& cell, const RowsView& rows) {
  return admit(cell, rows.vertices, [&](unsigned i, int v) {
    const uint64_t work = warp_sum(v >= 0 ? kRowWork + rows.degree(v) : 0);
    if (lane() != 0) return;
    const uint64_t before = atomicAdd(cell.scratch.tickets, (1ULL << kParcelShift) + work);
    const uint64_t index = before >> kParcelShift;
    if (index < parcel_count(cell.size))
      cell.scratch.parcels[index] = {before - (index << kParcelShift) + work, i};
  });
}

// Calls body(span) on whole warps, so that the spans cover the cell's rows. Each warp gets an equal stretch
// of the work, which may begin and end inside a row, so hubs need no care.
template <class Body>
__device__ void for_each_span(const RowsView& rows, const CellCount& cell, Body body) {
  constexpr uint64_t kLeastWork = 256;
  const Team team = Team::of_grid();
  const Parcel* parcels = cell.scratch.parcels;
  const uint64_t total = *cell.scratch.tickets % (1ULL << kParcelShift);
  const uint64_t share = max(kLeastWork, (total / team.warps()) + 1);
  const uint64_t begin = share * team.warp();
  const uint64_t end = min(total, begin + share);
  if (begin >= end) return;
  unsigned next = first_passing_in_warp(0, parcel_count(cell.size),
                                        [&](unsigned k) { return parcels[k].work_end > begin; });
  for (uint64_t done = next > 0 ? parcels[next - 1].work_end : 0; done < end;
       done = parcels[next++].work_end) {
    const unsigned i = parcels[next].first_member + lane();
    const int v = i < cell.size ? cell.members[i] : -1;
    const uint64_t degree = v >= 0 ? rows.degree(v) : 0;
    const uint64_t row_end = done + warp_prefix_sum(kRowWork + degree);
    const uint64_t from = max(begin, row_end - degree);
    const uint64_t to = min(end, row_end);
    body(from < to ? Span{v, static_cast<int>(to - from), rows.offsets[v + 1] - (row_end - from)} : Span{});
  }
}

// Calls visit(true, target) for each arc of the cell, and at times visit(false, any). Long rows are read from
// `targets`.
template <class Target, class Visit>
__device__ void for_each_target(const RowsView& rows, const Target* targets, const CellCount& cell,
                                Visit visit) {
  const auto no_fetch = [](unsigned /*target*/) { return 0; };
  for_each_span(rows, cell, [&](Span span) {
    const bool is_long = span.length >= kLongRow;
    for (unsigned pending = __ballot_sync(kFullWarp, is_long); pending != 0; pending &= pending - 1) {
      const size_t begin = __shfl_sync(kFullWarp, span.begin, first_lane(pending));
      const int length = __shfl_sync(kFullWarp, span.length, first_lane(pending));
      stream_items(targets, begin, begin + length, lane(), kWarp, no_fetch,
                   [&](bool is_live, unsigned target, int /*fetched*/) { visit(is_live, target); });
    }
    share_spans(rows, is_long ? Span{} : span, [&](const Share& share, int /*offset*/) {
      share.for_each_arc(rows, no_fetch,
                         [&](size_t /*arc*/, int target, int /*fetched*/) { visit(true, target); });
    });
  });
}

// A histogram has one more bin than it needs. Arcs that do not count go there, which is faster than a branch.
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
  if (!admit_in_parcels(cell, rows)) return;
  for_each_target(rows, rows.targets, cell, [&](bool is_live, unsigned target) {
    if (is_live) atomicAdd(cell.counts + target, 1);
  });
}

// Reads the cell's rows once for each window of `width` vertices.
template <class Target>
__global__ void __launch_bounds__(kThreads)
    count_in_windows(RowsView rows, const Target* targets, CellCount cell, unsigned width) {
  extern __shared__ unsigned window[];
  clear_bins(window, width);
  if (!admit_in_parcels(cell, rows)) return;
  for (unsigned first = 0; first < static_cast<unsigned>(rows.vertices); first += width) {
    for_each_target(rows, targets, cell, [&](bool is_live, unsigned target) {
      atomicAdd(window + (is_live ? min(target - first, width) : width), 1);
    });
    flush_bins(window, min(width, rows.vertices - first), cell.counts + first);
  }
}

// Each block reads an equal part of all arcs, and counts those whose source is marked.
__global__ void __launch_bounds__(kThreads)
    count_in_tiles(TilesView tiles, size_t arcs, unsigned vertices, CellCount cell) {
  __shared__ unsigned bins[kTileWindow + 1];
  const size_t share = (arcs + gridDim.x - 1) / gridDim.x;
  size_t begin = min(arcs, share * blockIdx.x);
  const size_t end = min(arcs, begin + share);
  unsigned tile =
      first_passing_in_warp(0, tiles.count, [&](unsigned i) { return tiles.starts[i + 1] > begin; });
  clear_bins(bins, kTileWindow);
  if (!admit(cell, vertices, [](unsigned /*i*/, int /*v*/) {})) return;

  bool has_counts = false;
  for (; begin < end; ++tile) {
    const size_t tile_end = min(end, tiles.starts[tile + 1]);
    const unsigned* marks = cell.scratch.marks + (((tile % tiles.per_window) << kSourceBits) / kWarp);
    stream_items(tiles.arcs, begin, tile_end, threadIdx.x, kThreads, [&](unsigned arc) {
      return marks[(arc >> kTargetBits) / kWarp];
    }, [&](bool is_live, unsigned arc, unsigned word) {
      const bool counts = is_live && ((word >> ((arc >> kTargetBits) % kWarp)) & 1) != 0;
      atomicAdd(bins + (counts ? arc % kTileWindow : kTileWindow), 1);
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
  return std::min(vertices, (device.shared_bytes() / sizeof(unsigned)) - 1);
}

// The fastest method for a cell with this many arcs.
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

}  // namespace

void prepare_method(CudaDevice& device, CudaRows& rows, CountMethod asked, size_t arcs) {
  ArcCopies& copies = rows.copies;
  const bool is_automatic = asked == CountMethod::automatic;
  const CountMethod method = is_automatic ? best_method(device, rows.view, arcs, true) : asked;
  const bool needs_tiles = method == CountMethod::tiled && !copies.tiles.arcs;
  if (needs_tiles && !is_automatic) {
    copies.tiles = build_tiles(device, rows.view);
    return;
  }
  if (copies.did_not_fit) return;
  try {
    if (needs_tiles) copies.tiles = build_tiles(device, rows.view);
    // A graph that needs several windows keeps its room for the tiles.
    const size_t n = rows.view.vertices;
    if (method == CountMethod::window && !copies.narrow_targets && widest_window(device, n) == n &&
        n <= UINT16_MAX && rows.view.mean_degree() >= kLongRow / 2) {
      copies.narrow_targets = narrow_targets(device, rows.view);
    }
  } catch (const DeviceMemoryError&) {
    copies.did_not_fit = true;
  }
}

void launch_cell_count(CudaDevice& device, const CudaRows& rows, CountMethod asked, size_t arcs,
                       const CellCount& cell) {
  const CountMethod method = asked == CountMethod::automatic
                                 ? best_method(device, rows.view, arcs, rows.copies.tiles.arcs != nullptr)
                                 : asked;
  CudaDevice::Shape shape{.blocks = device.multiprocessors(), .threads = kThreads, .cooperative = true};
  if (method == CountMethod::tiled) {
    device.launch(count_in_tiles, shape, rows.copies.tiles.view, rows.view.arcs, rows.view.vertices, cell);
  } else if (method == CountMethod::window) {
    const size_t width = widest_window(device, rows.view.vertices);
    shape.shared_bytes = (width + 1) * sizeof(unsigned);
    if (rows.copies.narrow_targets) {
      device.launch(count_in_windows<uint16_t>, shape, rows.view, rows.copies.narrow_targets.get(), cell,
                    width);
    } else {
      device.launch(count_in_windows<int>, shape, rows.view, rows.view.targets, cell, width);
    }
  } else {
    device.launch(count_with_atomics, shape, rows.view, cell);
  }
}

}  // namespace cellsplit
