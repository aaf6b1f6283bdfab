// The state of a refinement on the device. Everything is carved from the device's scratch block.
#pragma once

#include "common/refiner.hpp"
#include "cuda/rows.cuh"

namespace cellsplit {

// What a round needs to know about the partition as a whole.
struct Census {
  int cells;
  int active_vertices;
  int active_hubs;
  int touched;  // by the last round
  uint64_t active_arcs;
  uint64_t live_arcs;  // of the vertices that are not singletons
};

// The state of the round loop, which every block follows for itself.
struct Progress {
  Census census;
  Stint stint;
  int splitting_rounds;
  int parity;  // which of Mailbox::tallies the next round uses
};

struct Verdict {
  int failed;
  int deferred[2];  // rows of the exact check left to whole blocks, and to the whole grid
};

// The counters that kernels share with one another and with the host.
struct Mailbox {
  Census tallies[2];  // a round's changes; rounds take turns, so that each clears the other's
  int buckets_taken[2];
  Progress shared_progress;  // from the block that ran small rounds alone
  Progress final_progress;
  Verdict verdict;
  Hash128 sum;
};

struct DevicePartition {
  static constexpr int kFlag = INT32_MIN;  // in a name: the cell is active; in a place: the vertex is touched
  static constexpr int kSingleton = -1;    // a place that is flagged for good
  static constexpr int kNone = -1;

  struct alignas(16) Touched {
    int vertex;
    int cell;
    int rank;  // among the touched of its cell, and later in its fragment
    int bucket;
  };

  // A touched vertex's key. The first vertex to bring a key to a bucket stands for that fragment.
  struct alignas(16) Fragment {
    uint64_t key;
    int next;  // in the bucket
    int size;
  };

  struct alignas(8) Bucket {
    int head;
    int before;  // vertices in the earlier buckets of the same block
  };

  // A touched cell. Only cells of two or more split, so half its start position indexes this.
  struct Split {
    int touched;
    int movers;
    int tail;  // where its touched vertices will begin
    int first_bucket;
    uint64_t largest;  // size of the largest touched fragment, then the complement of its bucket
  };

  int n;
  int* lab;
  int* names;   // by vertex: the cell's start position
  int* places;  // by vertex: the position in `lab`
  int* sizes;   // by position: 0 where no cell starts
  int* active;  // the vertices of the active cells
  int* remembered;
  uint64_t* signatures;  // by vertex; zero between rounds
  Touched* touched;
  Fragment* fragments;
  Bucket* buckets;
  Split* splits;
  int* block_totals;
  Mailbox* mailbox;

  [[nodiscard]] __device__ int cell_of(int v) const { return names[v] & ~kFlag; }
  [[nodiscard]] __device__ Split& split_of(int cell) const { return splits[cell / 2]; }

  // Between rounds, the fragments and buckets are free as six arrays of n.
  [[nodiscard]] CELLSPLIT_SHARED int* spare(size_t which) const {
    return which < 4 ? reinterpret_cast<int*>(fragments) + (which * n)
                     : reinterpret_cast<int*>(buckets) + ((which - 4) * n);
  }
};

// One thread's share of a Census.
struct CensusTaker {
  int cells = 0;
  uint64_t active_arcs = 0;
  uint64_t live_arcs = 0;

  // Lists v as active if `wanted`. All lanes call this.
  __device__ void activate(const DevicePartition& partition, const RowsView& rows, Census& total, int v,
                           bool wanted) {
    const unsigned peers = __ballot_sync(kFullWarp, wanted);
    if (!wanted) return;
    const int degree = rows.degree(v);
    partition.active[take_ticket(&total.active_vertices, peers)] = v;
    active_arcs += degree;
    if (rows.is_hub(degree)) total.active_hubs = 1;
  }

  // All lanes call this.
  __device__ void add_to(Census& total) const {
    const int warp_cells = warp_sum(cells);
    if (lane() == 0 && warp_cells != 0) atomicAdd(&total.cells, warp_cells);
    add_warp_sum(&total.active_arcs, active_arcs);
    add_warp_sum(&total.live_arcs, live_arcs);
  }
};

// The most blocks that the round kernel runs, which is also its number of threads in each.
constexpr int kRoundBlock = 1024;

// Runs rounds until the stint ends, and leaves the new Progress in the mailbox.
void launch_rounds(CudaDevice& device, const RowsView& rows, const DevicePartition& partition,
                   const Signatures& signatures, const Progress& progress);

// The exact check, of all vertices or (with remembered names) of those that the last round touched.
bool cells_agree(CudaDevice& device, const RowsView& rows, const DevicePartition& partition,
                 const Census& census, bool last_round_only);

}  // namespace cellsplit
