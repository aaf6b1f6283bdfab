// Kernels for many small cells at once, and for turning counts into lists.
#pragma once

#include "common/count.hpp"
#include "cuda/primitives.cuh"
#include "cuda/rows.cuh"

namespace cellsplit {

// The cells of a call, in device memory.
struct Batch {
  unsigned cells = 0;
  unsigned size = 0;
  int* members = nullptr;    // cell after cell
  int* firsts = nullptr;     // where each cell starts in `members`, and then `size`
  int* begins = nullptr;     // where each starts in `lab`
  int* cell_of = nullptr;    // for each member
  int* arc_ends = nullptr;   // for each member of a group: where its arcs end among the group's
  uint64_t* arcs = nullptr;  // of each cell
};

// Consecutive cells of a batch that are counted together.
struct Group {
  unsigned first_cell = 0;
  unsigned cells = 0;
  unsigned first_member = 0;
  unsigned size = 0;
  size_t arcs = 0;
  bool is_one_large_cell = false;
  bool has_only_singletons = true;
};

// Scratch for lists. Each array has room for the arcs of a group, and for the vertices.
struct ListScratch {
  SortBuffer cells{};
  SortBuffer targets{};
  VertexCount* entries = nullptr;
  int* ends = nullptr;  // for each cell
};

// Checks the vertices, and fills in `cell_of` and `arcs`. It takes the members from `lab` unless that is
// null.
void survey_batch(CudaDevice& device, const RowsView& rows, const Batch& batch, const int* lab,
                  unsigned* marks, int* is_bad);

// Adds to a row of counts for each of the group's cells.
void count_group(CudaDevice& device, Temporary temporary, const RowsView& rows, const Batch& batch,
                 const Group& group, unsigned* counts);

// Leaves the lists in scratch.entries and scratch.ends.
void list_group(CudaDevice& device, Temporary temporary, const RowsView& rows, const Batch& batch,
                const Group& group, ListScratch scratch);

// Likewise for one cell, whose counts are in scratch.targets.data.
void list_counts(CudaDevice& device, Temporary temporary, int vertices, ListScratch scratch);

}  // namespace cellsplit
