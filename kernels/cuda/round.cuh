// One round of refinement, in five phases with a barrier after each. Its cost follows the touched vertices.
//
// There is no sort. A cell with t touched vertices gets t buckets, and a key goes to bucket key * t / 2^64.
// Keys are hashes, so a bucket holds about one distinct key; and buckets are in key order, so a scan over
// their sizes places every fragment.
#pragma once

#include <cooperative_groups.h>

#include <cub/block/block_scan.cuh>

#include "cuda/partition.cuh"

namespace cellsplit {

class Round {
 public:
  using Scan = cub::BlockScan<int, kRoundBlock, cub::BLOCK_SCAN_WARP_SCANS>;

  struct Shared {
    Scan::TempStorage scan;
    int block_starts[kRoundBlock];
  };

  __device__ Round(Team team, const RowsView& rows, const DevicePartition& partition,
                   const Signatures& signatures, const Progress& progress, Shared& shared)
      : team_(team),
        rows_(rows),
        p_(partition),
        signatures_(signatures),
        before_(progress.census),
        parity_(progress.parity),
        shared_(shared) {}

  // Leaves the changes in the mailbox's tally.
  __device__ void run(Gather gather) {
    if (gather == Gather::push || (gather == Gather::automatic && !pull_is_cheaper())) {
      push();
    } else {
      pull();
    }
    barrier();
    touched_ = tally().touched;
    open_buckets();
    barrier();
    fill_buckets();
    barrier();
    fill_holes();
    measure_buckets();
    barrier();
    settle();
    barrier();
  }

 private:
  using Touched = DevicePartition::Touched;
  using Fragment = DevicePartition::Fragment;
  using Split = DevicePartition::Split;
  static constexpr int kFlag = DevicePartition::kFlag;
  static constexpr int kSingleton = DevicePartition::kSingleton;
  static constexpr int kNone = DevicePartition::kNone;

  [[nodiscard]] __device__ Census& tally() const { return p_.mailbox->tallies[parity_]; }

  __device__ void barrier() const {
    if (team_.blocks == 1) {
      __syncthreads();
    } else {
      cooperative_groups::this_grid().sync();
    }
  }

  [[nodiscard]] __device__ bool pull_is_cheaper() const {
    return (p_.n / 4) + before_.live_arcs < 2 * before_.active_arcs;
  }

  __device__ static Ticket draw_in_cell(int* counter, unsigned lanes, int cell) {
    return draw_ticket(counter, lanes, __match_any_sync(lanes, cell));
  }

  // Adds to a live vertex's signature. The first to do so lists it.
  __device__ void touch(int v, uint64_t weight, bool may_be_first) const {
    atomic_add(&p_.signatures[v], weight);
    if (!may_be_first) return;
    const int cell = p_.cell_of(v);
    if (atomicOr(&p_.places[v], kFlag) < 0) return;
    const unsigned firsts = __activemask();
    const Ticket rank = draw_in_cell(&p_.split_of(cell).touched, firsts, cell);
    const Ticket index = draw_ticket(&tally().touched, firsts, firsts);
    p_.touched[index.number()] = {v, cell, rank.number(), 0};
  }

  // Phase 1 for a small frontier.
  __device__ void push() const {
    // Idle lanes join in, since a small round waits on the longest chain of loads.
    RowsView rows = rows_;
    while (rows.row_width < kWarp &&
           uint64_t{2} * rows.row_width * before_.active_vertices <= team_.threads())
      rows.row_width *= 2;
    const auto spread = [&](Span span) {
      const int cell = span.length > 0 ? p_.cell_of(span.vertex) : 0;
      share_spans(rows, span, [&](const Share& share, int /*offset*/) {
        const uint64_t weight = signatures_.cell_weight(__shfl_sync(kFullWarp, cell, share.owner));
        share.for_each_arc(rows, [&](int v) { return p_.places[v]; }, [&](size_t arc, int v, int place) {
          if (place != kSingleton) touch(v, signatures_.pushed(weight, rows, arc), place >= 0);
        });
      });
    };
    for_each_row(team_, rows, before_.active_vertices, [&](unsigned i) { return p_.active[i]; }, spread);
    if (before_.active_hubs != 0)
      for_each_hub_piece(team_, rows, [&](int v) { return p_.names[v] < 0; }, spread);
  }

  // Phase 1 for a large frontier.
  __device__ void pull() const {
    const bool degrees_suffice = before_.cells == 1 && rows_.kinds == nullptr;
    const auto collect = [&](Span span) {
      uint64_t signature = span.length * signatures_.cell_weight(0);
      bool is_touched = span.length > 0;
      if (!degrees_suffice) sum_rows(span, signature, is_touched);
      if (is_touched) touch(span.vertex, signature, true);
    };
    const auto is_live = [&](int v) { return p_.places[v] != kSingleton; };
    for_each_row(team_, rows_, p_.n, [&](unsigned v) {
      return is_live(static_cast<int>(v)) ? static_cast<int>(v) : -1;
    }, collect);
    for_each_hub_piece(team_, rows_, is_live, collect);
  }

  __device__ void sum_rows(Span span, uint64_t& signature, bool& is_touched) const {
    is_touched = false;
    share_spans(rows_, span, [&](const Share& share, int offset) {
      uint64_t sum = 0;
      bool any = false;
      share.for_each_arc(rows_, [&](int v) { return p_.names[v]; }, [&](size_t arc, int /*v*/, int name) {
        if (name >= 0) return;
        sum += signatures_.pulled(signatures_.cell_weight(name & ~kFlag), rows_, arc);
        any = true;
      });
      const unsigned found = __ballot_sync(kFullWarp, any);
      if (found == 0) return;
      const int reader = (lane() - offset) * share.width;  // the first lane that read this lane's span
      sum = __shfl_sync(kFullWarp, warp_sum(sum, share.width), reader);
      if (reader >= 0 && reader < kWarp && ((found >> reader) << (kWarp - share.width)) != 0) {
        signature = sum;
        is_touched = true;
      }
    });
  }

  // Phase 2: turns signatures into keys, and gives each touched cell its buckets.
  __device__ void open_buckets() const {
    if (team_.thread() == 0) {
      p_.mailbox->tallies[1 - parity_] = {};
      p_.mailbox->buckets_taken[1 - parity_] = 0;
    }
    team_.for_each_in_warps(touched_, [&](unsigned i, bool in_range) {
      Touched mine{.rank = kNone};
      int count = 0;
      int end = 0;
      if (in_range) {
        mine = p_.touched[i];
        if (mine.rank == 0) {
          count = p_.split_of(mine.cell).touched;
          end = mine.cell + p_.sizes[mine.cell];
        }
        p_.fragments[i] = {signatures_.key(p_.signatures[mine.vertex]), kNone, 0};
        p_.signatures[mine.vertex] = 0;
        p_.buckets[i].head = kNone;
      }
      const int through = warp_prefix_sum(count);
      int first =
          lane() == kWarp - 1 && through > 0 ? atomicAdd(&p_.mailbox->buckets_taken[parity_], through) : 0;
      first = __shfl_sync(kFullWarp, first, kWarp - 1) + through - count;
      if (mine.rank == 0) p_.split_of(mine.cell) = {.tail = end - count, .first_bucket = first};
    });
    team_.for_each(before_.active_vertices, [&](unsigned i) { atomicAnd(&p_.names[p_.active[i]], ~kFlag); });
  }

  // For what other blocks write during this phase.
  __device__ static int read_past_cache(const volatile int* value) { return *value; }

  // The fragment with this key in the bucket. If there is none yet, `candidate` becomes it.
  [[nodiscard]] __device__ int join_fragment(int bucket, uint64_t key, int candidate) const {
    int* head = &p_.buckets[bucket].head;
    for (int searched = kNone, first = read_past_cache(head);;) {
      for (int f = first; f != searched; f = read_past_cache(&p_.fragments[f].next)) {
        if (p_.fragments[f].key == key) return f;
      }
      if (first != kNone) {
        p_.fragments[candidate].next = first;
        __threadfence();
      }
      searched = first;
      first = atomicCAS(head, searched, candidate);
      if (first == searched) return candidate;
    }
  }

  // Phase 3: groups equal keys. Also lists the movers, the untouched vertices in each cell's tail, in the
  // list of active vertices, which is free until phase 5.
  __device__ void fill_buckets() const {
    team_.for_each_in_warps(touched_, [&](unsigned i, bool in_range) {
      const unsigned lanes = __ballot_sync(kFullWarp, in_range);
      if (!in_range) return;
      Touched mine = p_.touched[i];
      const uint64_t key = p_.fragments[i].key;
      Split& split = p_.split_of(mine.cell);
      const int tail = split.tail;
      const int first_bucket = split.first_bucket;
      mine.bucket = first_bucket + static_cast<int>(__umul64hi(key, mine.cell + p_.sizes[mine.cell] - tail));

      const int occupant = tail > mine.cell ? p_.lab[tail + mine.rank] : mine.vertex;
      const bool moves = occupant != mine.vertex && p_.places[occupant] >= 0;

      const unsigned peers = __match_any_sync(lanes, mine.bucket) & __match_any_sync(lanes, key);
      const int fragment =
          lane() == first_lane(peers) ? join_fragment(mine.bucket, key, static_cast<int>(i)) : 0;
      mine.rank = draw_ticket(&p_.fragments[fragment].size, lanes, peers).number();
      p_.touched[i] = mine;

      const unsigned movers = __ballot_sync(lanes, moves);
      if (moves) p_.active[first_bucket + draw_in_cell(&split.movers, movers, mine.cell).number()] = occupant;
    });
  }

  // Phase 4: the movers take the places that touched vertices leave before the tail.
  __device__ void fill_holes() const {
    team_.for_each_in_warps(touched_, [&](unsigned i, bool in_range) {
      const Touched mine = p_.touched[in_range ? i : 0];
      Split& split = p_.split_of(mine.cell);
      const int hole = p_.places[mine.vertex] & ~kFlag;
      const bool leaves_hole = in_range && hole < split.tail;
      const unsigned leavers = __ballot_sync(kFullWarp, leaves_hole);
      if (!leaves_hole) return;
      // `touched` is zero since phase 2, and phase 5 clears it again.
      const int mover =
          p_.active[split.first_bucket + draw_in_cell(&split.touched, leavers, mine.cell).number()];
      p_.lab[hole] = mover;
      p_.places[mover] = hole;
    });
  }

  [[nodiscard]] __device__ unsigned buckets_per_block() const {
    return (touched_ + team_.blocks - 1) / team_.blocks;
  }

  // Also phase 4: each block scans the sizes of a run of buckets, and each cell finds its largest fragment.
  __device__ void measure_buckets() const {
    const unsigned begin = buckets_per_block() * team_.block;
    const unsigned end = min(begin + buckets_per_block(), touched_);
    int total = 0;
    for (unsigned first = begin; first < end; first += kRoundBlock) {
      const unsigned bucket = first + threadIdx.x;
      const int head = bucket < end ? p_.buckets[bucket].head : kNone;
      const int cell = head != kNone ? p_.touched[head].cell : 0;
      int size = 0;
      int largest = 0;
      for (int f = head; f != kNone;) {
        const Fragment fragment = p_.fragments[f];
        size += fragment.size;
        largest = max(largest, fragment.size);
        f = fragment.next;
      }
      const unsigned filled = __ballot_sync(kFullWarp, size > 0);
      if (size > 0 && lane() == first_lane(__match_any_sync(filled, (uint64_t{1} << 32) * cell + largest))) {
        atomicMax(reinterpret_cast<unsigned long long*>(&p_.split_of(cell).largest),
                  (uint64_t{1} << 32) * largest + ~bucket);
      }
      int before = 0;
      int sum = 0;
      Scan(shared_.scan).ExclusiveSum(size, before, sum);
      if (bucket < end) p_.buckets[bucket].before = total + before;
      total += sum;
      __syncthreads();
    }
    if (threadIdx.x == 0) p_.block_totals[team_.block] = total;
  }

  [[nodiscard]] __device__ int vertices_before(int bucket) const {
    return shared_.block_starts[bucket / buckets_per_block()] + p_.buckets[bucket].before;
  }

  struct Landing {
    int start = 0;
    int size = 0;
    bool is_largest = false;  // of the cell's touched fragments
  };

  [[nodiscard]] __device__ Landing find_landing(const Touched& mine, uint64_t key, const Split& split) const {
    Landing landing{split.tail + vertices_before(mine.bucket) - vertices_before(split.first_bucket)};
    int largest_before = 0;
    for (int f = p_.buckets[mine.bucket].head; f != kNone;) {
      const Fragment fragment = p_.fragments[f];
      if (fragment.key == key) landing.size = fragment.size;
      if (fragment.key < key) {
        landing.start += fragment.size;
        largest_before = max(largest_before, fragment.size);
      }
      f = fragment.next;
    }
    landing.is_largest =
        landing.size > largest_before &&
        split.largest == (uint64_t{1} << 32) * landing.size + ~static_cast<unsigned>(mine.bucket);
    return landing;
  }

  // Phase 5: the touched vertices move to their fragments. They also see to the untouched rest of their
  // cell, which is active only when they outnumber it.
  __device__ void settle() const {
    int start = static_cast<int>(threadIdx.x) < team_.blocks ? p_.block_totals[threadIdx.x] : 0;
    Scan(shared_.scan).ExclusiveSum(start, start);
    shared_.block_starts[threadIdx.x] = start;
    __syncthreads();

    CensusTaker changes;
    team_.for_each_in_warps(touched_, [&](unsigned i, bool in_range) {
      Touched mine{};
      bool is_active = false;
      int of_rest = kNone;
      if (in_range) {
        mine = p_.touched[i];
        Split& split = p_.split_of(mine.cell);
        const Landing landing = find_landing(mine, p_.fragments[i].key, split);
        const int rest = split.tail - mine.cell;
        const bool rest_is_largest = rest >= static_cast<int>(split.largest >> 32);
        const int place = landing.start + mine.rank;
        is_active = rest_is_largest || !landing.is_largest;
        p_.lab[place] = mine.vertex;
        p_.names[mine.vertex] = landing.start | (is_active ? kFlag : 0);
        p_.places[mine.vertex] = place;
        if (mine.rank == 0) open_cell(landing.start, landing.size, mine.vertex, changes);
        if (place == split.tail) {
          split.touched = 0;
          --changes.cells;
          if (rest > 0) open_cell(mine.cell, rest, p_.lab[mine.cell], changes);
        }
        if (!rest_is_largest && place - split.tail < rest) {
          of_rest = p_.lab[mine.cell + place - split.tail];
          p_.names[of_rest] = mine.cell | kFlag;
        }
      }
      changes.activate(p_, rows_, tally(), mine.vertex, is_active);
      changes.activate(p_, rows_, tally(), of_rest, of_rest != kNone);
    });
    if (team_.warp() * kWarp < touched_) changes.add_to(tally());
  }

  __device__ void open_cell(int start, int size, int first_vertex, CensusTaker& changes) const {
    p_.sizes[start] = size;
    ++changes.cells;
    if (size > 1) return;
    p_.places[first_vertex] = kSingleton;
    changes.live_arcs -= rows_.degree(first_vertex);
  }

  Team team_;
  const RowsView& rows_;
  const DevicePartition& p_;
  const Signatures& signatures_;
  const Census& before_;
  int parity_;
  Shared& shared_;
  unsigned touched_ = 0;
};

}  // namespace cellsplit
