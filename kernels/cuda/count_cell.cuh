// Counts one cell in one launch, which checks the cell before it touches the counts.
#pragma once

#include "common/count.hpp"
#include "cuda/rows.cuh"

namespace cellsplit {

// A bitmap of the vertices, and one more word that a bad vertex sets.
CELLSPLIT_SHARED unsigned mark_words(unsigned vertices) { return (vertices / kWarp) + 2; }

struct CellCount {
  const int* members;
  unsigned size;
  unsigned* marks;  // scratch
  unsigned* counts;
  bool accumulate;
  int* is_bad;  // pinned host memory; a bad vertex sets it
};

// The fastest method for a cell with this many arcs.
CountMethod best_method(const CudaDevice& device, const RowsView& rows, size_t arcs, bool may_use_tiles);

// The tiled method needs rows.tiles.
void launch_cell_count(CudaDevice& device, const CudaRows& rows, CountMethod method, const CellCount& cell);

}  // namespace cellsplit
