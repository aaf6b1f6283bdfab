#pragma once

#include <algorithm>
#include <span>

#include "common/host_array.hpp"
#include "common/refiner.hpp"

namespace cellsplit {

// An ordered partition in host memory, indexed both ways. A cell is named by its start position.
struct HostPartition {
  static constexpr int kSingleton = -1;

  struct Vertex {
    int cell;
    int place;  // the position in `lab`, or kSingleton, since a singleton never moves
  };

  struct Cell {
    int size;     // 0 at a position where no cell starts
    int touched;  // 0 between rounds
  };

  // Checks and reads host arrays. Afterwards `starts` lists the cells.
  void load(Host& host, int vertex_count, const int* given_lab, const int* given_ptn, HostArray<int>& starts);

  // Writes all host arrays but `active`.
  void store(const Host& host, const PartitionOutput& output);

  [[nodiscard]] std::span<const int> members(int cell) const {
    return {&lab[cell], static_cast<size_t>(cells[cell].size)};
  }

  void put(int v, int cell, int position, bool is_singleton = false) {
    lab[position] = v;
    vertices[v] = {cell, is_singleton ? kSingleton : position};
  }

  // Whether prefetching pays.
  [[nodiscard]] bool misses_cache() const { return n > 1 << 15; }

  // For a loop over positions that reads by_vertex[] at the neighbors of each live vertex. Three dependent
  // loads lead there, so each starts at its own distance. GCC drops a call that only prefetches, unless it is
  // inlined.
  template <class T>
  [[gnu::always_inline]] void prefetch_ahead(size_t p, const Rows& rows, const T* by_vertex) const {
    constexpr size_t kStep = 8;
    if (p + (3 * kStep) >= lab.size()) return;
    // A singleton counts as vertex 0, whose row stays in the cache.
    const auto offsets = [&](size_t steps) {
      const size_t ahead = p + (steps * kStep);
      return &rows.offsets[lab[ahead] & -static_cast<int>(cells[ahead].size != 1)];
    };
    __builtin_prefetch(offsets(3));
    __builtin_prefetch(rows.targets + *offsets(2));
    const size_t* row = offsets(1);
    if (row == rows.offsets) return;
    for (size_t arc = row[0], end = std::min(row[1], arc + kStep); arc < end; ++arc)
      __builtin_prefetch(&by_vertex[rows.targets[arc]]);
  }

  int n = 0;
  int cell_count = 0;
  int live_vertices = 0;  // those that are not singletons
  HostArray<int> lab;
  HostArray<Vertex> vertices;
  HostArray<Cell> cells;  // by position

 private:
  void sort_cells(size_t begin, size_t end, int* out);
  void store_lab(const Host& host, int* out);
};

}  // namespace cellsplit
