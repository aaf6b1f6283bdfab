#pragma once

#include <climits>
#include <cstdint>
#include <span>

#include "common/rows.hpp"
#include "cpu/splitter_queue.hpp"

namespace cellsplit {

// Serial refinement for search loops: one splitter cell at a time, with exact counts and an undo trail.
// Except for load(), every call costs in proportion to the vertices that it touches.
//
// A cell is named by its start position. Cell order and trace depend on structure alone; the order inside a
// cell is arbitrary and changes. Nothing here checks its arguments.
class SplitterRefiner {
 public:
  // The cell `start` was cut from the cell `parent`.
  struct Split {
    int start;
    int parent;
  };

  // Takes a partition whose cells end where ptn[i] == 0, with no cell active. Null arrays mean one cell.
  // Allocates only for a larger graph than any before.
  //
  // The arrays behind `rows` must stay. Rows are symmetric, in any order, without loops and repeats; an arc's
  // kind must determine that of its mirror image.
  void load(Host& host, const Rows& rows, const int* lab, const int* ptn);

  // Makes a cell a splitter of the next refinement. The order of these calls has to be invariant too.
  void activate(int cell) {
    if (!queue_.holds(cell)) queue_.push(cell, sizes_[cell]);
  }
  void activate_all();

  // Gives a vertex the last position of its cell as an active cell of its own. Does nothing if it is alone.
  void individualize(int vertex);

  // Splits until the partition is equitable, provided that it was with respect to the inactive cells.
  // Calls observe(trace()) after each splitter. If that returns false, so does this, at once; the partition
  // is then only good for backtrack().
  template <class Observer>
  bool refine(Observer&& observe) {
    trace_ = cell_count_;
    bool wanted = true;
    while (wanted && !queue_.empty() && !is_discrete()) {
      split_by(queue_.pop());
      wanted = observe(trace_);
    }
    queue_.clear();
    return wanted;
  }
  void refine() {
    refine([](uint64_t /*trace*/) { return true; });
  }

  // The number of cells names a state on the way from the loaded partition. Take it while no cell is active.
  [[nodiscard]] int mark() const { return cell_count_; }
  void backtrack(int mark);

  // Oldest first.
  [[nodiscard]] std::span<const Split> splits_since(int mark) const {
    return {trail_.data() + mark, trail_.data() + cell_count_};
  }

  // A hash of what the latest refine() has seen: its splitters, and the counts in the cells that they met.
  [[nodiscard]] uint64_t trace() const { return trace_; }

  [[nodiscard]] int vertices() const { return rows_.vertices; }
  [[nodiscard]] int cell_count() const { return cell_count_; }
  [[nodiscard]] bool is_discrete() const { return cell_count_ == rows_.vertices; }

  // These arrays stay where they are until the next load().
  [[nodiscard]] const int* lab() const { return lab_.data(); }
  [[nodiscard]] const int* places() const { return places_.data(); }     // by vertex: its position in lab()
  [[nodiscard]] const int* cell_of() const { return cell_of_.data(); }   // by vertex
  [[nodiscard]] const int* cell_sizes() const { return sizes_.data(); }  // by position; 0 inside a cell

 private:
  // What the current splitter has met in a cell. Blank between splitters.
  struct Tally {
    int touched = 0;
    int lowest = INT_MAX;  // of the touched vertices' counts
    int highest = 0;
    int free_end = 0;  // while touched vertices gather at the cell's back: where the others end
  };

  struct Arc {
    uint32_t kind;
    int target;
  };

  static constexpr int kSingleton = -1;  // in counts_

  void split_by(int splitter);
  void split_by_vertex(int vertex);
  template <class Visit>
  void for_each_neighbor(int cell, const Visit& visit);
  void split_by_cell(int splitter);
  void split_by_large_cell(int splitter);
  void split_by_each_kind(int splitter);
  void split_by_arcs(Arc* begin, Arc* end);
  void split_by_counts(int hit_count);
  void split_in_two(int cell, int back_size);
  void split_into_fragments(int cell, const Tally& tally);
  void sort_by_count(const Tally& tally);
  void cut(int parent, int start, int size);
  void move(int vertex, int place);
  int hit(int vertex, int hit_count);
  [[nodiscard]] std::span<const int> members(int cell) const {
    return {&lab_[cell], &lab_[cell] + sizes_[cell]};
  }
  [[nodiscard]] std::span<const int> row(int vertex) const {
    return {rows_.targets + rows_.offsets[vertex], rows_.targets + rows_.offsets[vertex + 1]};
  }

  Rows rows_;
  int large_size_ = 0;  // a cell of this size has about as many arcs as the graph has vertices
  int cell_count_ = 0;
  uint64_t trace_ = 0;
  SplitterQueue queue_;

  HostArray<int> lab_;
  HostArray<int> places_;
  HostArray<int> cell_of_;
  HostArray<int> sizes_;
  HostArray<Split> trail_;  // entry k made the cell count k + 1

  HostArray<int> counts_;     // by vertex: its neighbors in the splitter, or kSingleton
  HostArray<Tally> tallies_;  // by cell
  HostArray<int> hit_vertices_;
  HostArray<int> hit_cells_;
  HostArray<int> buckets_;  // by count
  HostArray<int> spare_;
  HostArray<Arc> arcs_;
};

}  // namespace cellsplit
