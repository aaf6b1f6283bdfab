// Counts one cell in one launch, which checks the cell before it touches the counts.
#pragma once

#include "common/count.hpp"
#include "cuda/rows.cuh"

namespace cellsplit {

// A bitmap of the vertices, and one more word that a bad vertex sets.
CELLSPLIT_SHARED unsigned mark_words(unsigned vertices) { return (vertices / kWarp) + 2; }

// A warp's worth of consecutive members of a cell.
struct Parcel {
  uint64_t work_end;  // the work of this parcel and those before it in the list
  unsigned first_member;
};

CELLSPLIT_SHARED unsigned parcel_count(unsigned members) { return (members + kWarp - 1) / kWarp; }

struct CellScratch {
  unsigned* marks = nullptr;
  Parcel* parcels = nullptr;
  unsigned long long* tickets = nullptr;

  void take_from(Carver& carver, unsigned vertices, unsigned members) {
    carver.take(marks, mark_words(vertices));
    carver.take(parcels, parcel_count(members));
    carver.take(tickets, 1);
  }
};

struct CellCount {
  const int* members;
  unsigned size;
  CellScratch scratch;
  unsigned* counts;
  bool accumulate;
  int* is_bad;  // pinned host memory; a bad vertex sets it
};

// Builds the copy of the arcs that a cell with about this many would gain from, which may use the device's
// scratch block. Only the tiled method, when asked for, cannot do without.
void prepare_method(CudaDevice& device, CudaRows& rows, CountMethod asked, size_t arcs);

void launch_cell_count(CudaDevice& device, const CudaRows& rows, CountMethod asked, size_t arcs,
                       const CellCount& cell);

}  // namespace cellsplit
