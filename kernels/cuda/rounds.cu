// The loop over rounds. It stays on the device, because a grid needs hundreds of rounds that each take less
// time than a launch.

#include "cuda/round.cuh"

namespace cellsplit {
namespace {

__device__ int64_t work_of(const Census& census) {
  return census.active_vertices + static_cast<int64_t>(census.active_arcs);
}

__device__ bool goes_on(const Progress& progress) {
  Stint stint = progress.stint;
  return progress.census.active_vertices > 0 && stint.admits(work_of(progress.census));
}

// One block does a small round sooner than the grid, because its barriers are nearly free.
__device__ bool suits_one_block(const Census& census) {
  return work_of(census) <= kRoundBlock && census.active_hubs == 0;
}

__device__ void record_round(const DevicePartition& partition, Progress& progress) {
  Census& census = progress.census;
  progress.stint.admits(work_of(census));
  Census after = partition.mailbox->tallies[progress.parity];
  progress.splitting_rounds += static_cast<int>(after.cells > 0);
  after.cells += census.cells;
  after.live_arcs += census.live_arcs;
  if (after.cells == partition.n) after.active_vertices = 0;
  census = after;
  progress.parity = 1 - progress.parity;
}

__global__ void __launch_bounds__(kRoundBlock, 1)
    run_rounds(const __grid_constant__ RowsView rows, const __grid_constant__ DevicePartition partition,
               const __grid_constant__ Signatures signatures, Progress start, Gather gather) {
  __shared__ Round::Shared shared;
  alignas(Progress) __shared__ char progress_bytes[sizeof(Progress)];
  Progress& progress = *reinterpret_cast<Progress*>(progress_bytes);
  const auto grid = cooperative_groups::this_grid();
  const auto update = [&](auto change) {
    if (threadIdx.x == 0) change();
    __syncthreads();
  };

  update([&] { progress = start; });
  while (goes_on(progress)) {
    const bool alone = suits_one_block(progress.census);
    if (alone) grid.sync();
    if (!alone || blockIdx.x == 0) {
      do {
        Round(alone ? Team{0, 1} : Team::of_grid(), rows, partition, signatures, progress, shared)
            .run(gather);
        update([&] { record_round(partition, progress); });
      } while (alone && goes_on(progress) && suits_one_block(progress.census));
    }
    if (alone) {
      if (grid.thread_rank() == 0) partition.mailbox->shared_progress = progress;
      grid.sync();
      update([&] { progress = partition.mailbox->shared_progress; });
    }
  }
  if (grid.thread_rank() == 0) {
    Progress last = progress;
    if (last.census.active_vertices > 0) last.stint.admits(work_of(last.census));  // records why it stopped
    partition.mailbox->final_progress = last;
  }
}

}  // namespace

void launch_rounds(CudaDevice& device, const RowsView& rows, const DevicePartition& partition,
                   const Signatures& signatures, const Progress& progress) {
  const size_t useful_blocks = ((partition.n + rows.arcs) / kRoundBlock) + 1;
  const auto blocks =
      static_cast<int>(std::min<size_t>(useful_blocks, std::min(device.multiprocessors(), kRoundBlock)));
  device.launch(run_rounds, {.blocks = blocks, .threads = kRoundBlock, .cooperative = true}, rows, partition,
                signatures, progress, device.host().tuning.gather);
}

}  // namespace cellsplit
