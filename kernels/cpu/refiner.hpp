#pragma once

#include <span>
#include <utility>

#include "cpu/equitable.hpp"
#include "cpu/partition.hpp"
#include "cpu/sort.hpp"

namespace cellsplit {

// Refinement on the host. A round either pushes from the active cells on one thread, at a cost that follows
// their arcs, or pulls into all live vertices on all threads. It takes host arrays only.
class HostRefiner final : public Refiner {
 public:
  explicit HostRefiner(Host& host) : host_(host) {}

  void load(const Rows& rows, const PartitionInput& input, bool remember);
  int advance(const Signatures& signatures, Stint& stint) override;
  RefinerState state() override { return {partition_.cell_count, active_vertices_}; }
  void activate_all() override;
  bool is_equitable() override;
  bool last_round_was_exact() override;
  Hash128 quotient_sum(bool remembered) override;
  void store(const PartitionOutput& output) override;

 private:
  // A cell whose touched vertices fill [tail, end).
  struct TouchedCell {
    int start;
    int tail;
    int end;
  };

  // The row of an active vertex.
  struct Source {
    size_t begin;
    int length;
    int cell;
  };

  // Where the vertices of one degree go.
  struct DegreeClass {
    int cell;
    int first;
  };

  // What splitting some cells changed.
  struct Tally {
    int new_cells = 0;
    int active_vertices = 0;
    int new_singletons = 0;
  };

  void run_round(const Signatures& signatures);
  void finish_round(Tally tally) {
    partition_.cell_count += tally.new_cells;
    partition_.live_vertices -= tally.new_singletons;
    active_cell_count_ = tally.new_cells;
    active_vertices_ = partition_.live_vertices > 0 ? tally.active_vertices : 0;
  }
  bool is_settled_early();
  bool should_pull();
  [[nodiscard]] bool pull_is_cheaper(double arcs) const;
  [[nodiscard]] bool degrees_suffice() const { return partition_.cell_count == 1 && rows_.kinds == nullptr; }
  [[nodiscard]] size_t most_active_arcs() const {
    return static_cast<size_t>(active_vertices_) * rows_.max_degree;
  }
  void touch_everything();
  void list_active_cells();
  void flag_active_cells();
  std::span<const int> active_cells() {
    if (!active_are_listed_) list_active_cells();
    return {active_cells_.data(), static_cast<size_t>(active_cell_count_)};
  }
  [[nodiscard]] std::span<const TouchedCell> touched_cells() const {
    return {touched_cells_.data(), touched_cell_count_};
  }

  // refiner_push.cpp
  size_t count_active_arcs();
  void push_round(const Signatures& signatures);
  template <class Visit>
  void for_each_active_row(Signatures signatures, const Visit& visit);
  std::span<const int> push_signatures(Signatures signatures);
  void group_touched(Signatures signatures, std::span<const int> touched);
  void clear_tail(TouchedCell cell);

  // refiner_pull.cpp
  void pull_round(const Signatures& signatures);
  void pull_signatures(Signatures signatures);
  size_t pull_by_vertex(Signatures signatures, size_t begin, size_t end);
  size_t pull_by_position(Signatures signatures, size_t begin, size_t end);
  void split_whole_cell(int start, Tally& tally);
  void split_giant_cell(int start, Tally& tally);

  // refiner_degrees.cpp
  void degree_round(const Signatures& signatures);

  // Replaces one cell by fragments, given in order, and calls activate(start) on each but the first of the
  // largest.
  template <class Activate>
  class Cutter {
   public:
    Cutter(HostPartition& partition, Tally& tally, Activate activate)
        : cells_(partition.cells.data()), tally_(tally), activate_(activate) {}

    void add_fragment(int start, int size) {
      cells_[start].size = size;
      tally_.new_singletons += static_cast<int>(size == 1);
      if (size > largest_size_) {
        std::swap(start, largest_);
        std::swap(size, largest_size_);
      }
      if (size == 0) return;
      ++tally_.new_cells;
      tally_.active_vertices += size;
      activate_(start);
    }

   private:
    HostPartition::Cell* cells_;
    Tally& tally_;
    Activate activate_;
    int largest_ = 0;
    int largest_size_ = 0;
  };

  // Cuts a cell where the keys of its sorted entries change, and moves the entries' vertices there.
  template <class Activate>
  void cut(TouchedCell cell, Tally& tally, Activate activate) {
    Cutter cutter(partition_, tally, activate);
    if (cell.tail > cell.start) cutter.add_fragment(cell.start, cell.tail - cell.start);
    for (int start = cell.tail, end = start; start < cell.end; start = end) {
      const Keyed& first = entries_[start];
      const uint64_t key = first.key;
      for (++end; end < cell.end && entries_[end].key == key; ++end)
        partition_.put(entries_[end].vertex, start, end);
      partition_.put(first.vertex, start, start, end - start == 1);
      cutter.add_fragment(start, end - start);
    }
  }

  Host& host_;
  Rows rows_;
  HostPartition partition_;
  RowComparer comparer_;

  // The active cells are either listed, for a push, or flagged by start position, for a pull.
  int active_vertices_ = 0;
  int active_cell_count_ = 0;
  bool active_are_listed_ = true;
  HostArray<int> active_cells_;
  HostArray<uint8_t> active_flags_;  // all zero while the cells are listed

  bool is_proven_equitable_ = false;
  double live_degree_ = 0;    // the mean degree of the live vertices at the last pull
  HostArray<Keyed> entries_;  // by position
  HostArray<Keyed> spare_;    // for sorting
  HostArray<Source> sources_;
  HostArray<uint64_t> weights_;  // by vertex: its cell's weight in a pull, its signature in a push
  HostArray<int> touched_;       // scratch, too, for the round by degrees
  HostArray<int> degree_counts_;
  HostArray<DegreeClass> by_degree_;
  HostArray<uint8_t> live_flags_;  // by start position; all zero between rounds
  HostArray<TouchedCell> touched_cells_;
  size_t touched_cell_count_ = 0;
  HostArray<int> remembered_;  // each vertex's cell before the last round
};

}  // namespace cellsplit
