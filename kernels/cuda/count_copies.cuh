// Second copies of the arcs, which make large neighbor counts faster.
#pragma once

#include "cuda/device.cuh"

namespace cellsplit {

constexpr int kTargetBits = 12;
constexpr int kSourceBits = 32 - kTargetBits;
constexpr unsigned kTileWindow = 1U << kTargetBits;

// The arcs, grouped so that a histogram of consecutive ones fits in shared memory. A tile holds those from
// one block of 2^20 sources into one window of 2^12 targets, so an arc takes 32 bits. Tiles lie window by
// window, and the arcs of each are roughly in the order of their sources.
struct TilesView {
  const unsigned* arcs = nullptr;    // the source's low bits above the target's
  const uint64_t* starts = nullptr;  // count + 1 of them
  unsigned count = 0;
  unsigned per_window = 0;
};

struct Tiles {
  TilesView view;
  DeviceArray<unsigned> arcs;
  DeviceArray<uint64_t> starts;
};

// Each is built by the first count that gains from it.
struct ArcCopies {
  Tiles tiles;
  DeviceArray<uint16_t> narrow_targets;  // half the bytes to read, for a graph with few vertices
  bool did_not_fit = false;
};

struct RowsView;

// How many tiles a graph has.
TilesView tile_layout(unsigned vertices);

// Uses the device's scratch block.
Tiles build_tiles(CudaDevice& device, const RowsView& rows);

DeviceArray<uint16_t> narrow_targets(CudaDevice& device, const RowsView& rows);

}  // namespace cellsplit
