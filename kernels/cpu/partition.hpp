#pragma once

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

  void put(int v, int cell, int position, bool is_singleton = false) {
    lab[position] = v;
    vertices[v] = {cell, is_singleton ? kSingleton : position};
  }

  // Whether prefetching pays.
  [[nodiscard]] bool misses_cache() const { return n > 1 << 15; }

  int n = 0;
  int cell_count = 0;
  int live_vertices = 0;  // those that are not singletons
  HostArray<int> lab;
  HostArray<Vertex> vertices;
  HostArray<Cell> cells;  // by position

 private:
  void store_lab(const Host& host, int* out);
};

}  // namespace cellsplit
