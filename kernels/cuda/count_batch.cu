#include <bit>

#include "cuda/count_batch.cuh"
#include "cuda/count_cell.cuh"
#include "cuda/count_loops.cuh"

namespace cellsplit {
namespace {

__global__ void survey(RowsView rows, Batch batch, const int* lab, unsigned* marks, int* is_bad) {
  Team::of_grid().for_each_in_warps(batch.size, [&](unsigned i, bool is_live) {
    unsigned cell = batch.cells;
    uint64_t degree = 0;
    if (is_live) {
      cell = first_passing(0, batch.cells,
                           [&](unsigned k) { return static_cast<unsigned>(batch.firsts[k + 1]) > i; });
      batch.cell_of[i] = static_cast<int>(cell);
      if (lab != nullptr) batch.members[i] = lab[batch.begins[cell] + (i - batch.firsts[cell])];
      if (mark_once(marks, batch.members[i], rows.vertices)) {
        degree = rows.degree(batch.members[i]);
      } else {
        *is_bad = 1;
      }
    }
    if (__all_sync(kFullWarp, cell == __shfl_sync(kFullWarp, cell, 0) ? 1 : 0) != 0) {
      add_warp_sum(batch.arcs + cell, degree);
    } else if (degree > 0) {
      atomic_add(batch.arcs + cell, degree);
    }
  });
}

void place_arcs(CudaDevice& device, Temporary temporary, const RowsView& rows, const Batch& batch,
                const Group& group) {
  launch_for_each(device, group.size, [=] __device__(unsigned i) {
    batch.arc_ends[i] = rows.degree(batch.members[group.first_member + i]);
  });
  running_sum(device, temporary, batch.arc_ends, static_cast<int>(group.size));
}

struct GroupArc {
  int cell;  // counted from the group's first
  int target;
};

// The group's i-th arc, after place_arcs(). With a thread for each arc, the degrees do not matter.
__device__ GroupArc arc_at(const RowsView& rows, const Batch& batch, const Group& group, unsigned i) {
  const unsigned member =
      first_passing(0, group.size, [&](unsigned m) { return static_cast<unsigned>(batch.arc_ends[m]) > i; });
  const size_t row_end = rows.offsets[batch.members[group.first_member + member] + 1];
  return {static_cast<int>(batch.cell_of[group.first_member + member] - group.first_cell),
          rows.targets[row_end - (batch.arc_ends[member] - i)]};
}

int bits_for(unsigned values) { return std::max(1, static_cast<int>(std::bit_width(values - 1))); }

}  // namespace

void survey_batch(CudaDevice& device, const RowsView& rows, const Batch& batch, const int* lab,
                  unsigned* marks, int* is_bad) {
  device.fill_bytes(marks, 0, mark_words(rows.vertices) * sizeof *marks);
  device.fill_bytes(batch.arcs, 0, batch.cells * sizeof *batch.arcs);
  device.launch(survey, {device.blocks_for(batch.size)}, rows, batch, lab, marks, is_bad);
}

void count_group(CudaDevice& device, Temporary temporary, const RowsView& rows, const Batch& batch,
                 const Group& group, unsigned* counts) {
  if (group.arcs == 0) return;
  place_arcs(device, temporary, rows, batch, group);
  launch_for_each(device, group.arcs, [=] __device__(unsigned i) {
    const GroupArc arc = arc_at(rows, batch, group, i);
    atomicAdd(counts + (static_cast<size_t>(arc.cell) * rows.vertices) + arc.target, 1);
  });
}

void list_group(CudaDevice& device, Temporary temporary, const RowsView& rows, const Batch& batch,
                const Group& group, ListScratch scratch) {
  if (group.arcs == 0) return device.fill_bytes(scratch.ends, 0, group.cells * sizeof *scratch.ends);
  const auto arcs = static_cast<int>(group.arcs);
  place_arcs(device, temporary, rows, batch, group);
  launch_for_each(device, arcs, [=] __device__(unsigned i) {
    const GroupArc arc = arc_at(rows, batch, group, i);
    scratch.cells.data[i] = arc.cell;
    scratch.targets.data[i] = arc.target;
  });
  if (!group.has_only_singletons) {
    sort_pairs(device, temporary, scratch.targets, scratch.cells, arcs, bits_for(rows.vertices));
    if (group.cells > 1)
      sort_pairs(device, temporary, scratch.cells, scratch.targets, arcs, bits_for(group.cells));
  }

  // Each run of equal arcs is one entry. Runs are numbered from 1.
  const int* cells = scratch.cells.data;
  const int* targets = scratch.targets.data;
  int* runs = scratch.cells.spare;
  launch_for_each(device, arcs, [=] __device__(unsigned i) {
    runs[i] = i == 0 || targets[i] != targets[i - 1] || cells[i] != cells[i - 1] ? 1 : 0;
  });
  running_sum(device, temporary, runs, arcs);
  launch_for_each(device, group.cells, [=] __device__(unsigned k) {
    const unsigned members = batch.firsts[group.first_cell + k + 1] - group.first_member;
    const int end = members > 0 ? batch.arc_ends[members - 1] : 0;
    scratch.ends[k] = end > 0 ? runs[end - 1] : 0;
  });
  launch_for_each(device, arcs, [=] __device__(unsigned i) {
    const int run = runs[i];
    if (i > 0 && runs[i - 1] == run) return;
    const auto is_past = [&](unsigned j) { return j == static_cast<unsigned>(arcs) || runs[j] > run; };
    const unsigned end = is_past(i + 1) ? i + 1 : first_passing(i + 1, arcs, is_past);
    scratch.entries[run - 1] = {targets[i], static_cast<int>(end - i)};
  });
}

void list_counts(CudaDevice& device, Temporary temporary, int vertices, ListScratch scratch) {
  const int* counts = scratch.targets.data;
  int* places = scratch.cells.data;
  launch_for_each(device, vertices, [=] __device__(unsigned v) { places[v] = counts[v] != 0 ? 1 : 0; });
  running_sum(device, temporary, places, vertices);
  launch_for_each(device, vertices, [=] __device__(unsigned v) {
    if (v == 0) scratch.ends[0] = places[vertices - 1];
    if (counts[v] != 0) scratch.entries[places[v] - 1] = {static_cast<int>(v), counts[v]};
  });
}

}  // namespace cellsplit
