#pragma once

#include <array>
#include <cstdint>

#include "common/rows.hpp"

namespace cellsplit {

// Splitter refinement for a graph so small that a set of vertices is one or two words. It keeps no partition
// between calls. Cell order and trace depend on structure alone, but differ from SplitterRefiner's.
template <class Set>  // uint64_t or __uint128_t
class WordRefiner {
 public:
  static constexpr int kMaxVertices = 8 * sizeof(Set);

  struct Outcome {
    int cells;
    uint64_t trace;
  };

  // Returns false for a graph that is too large or has kinds of arcs.
  bool load(const Rows& rows);

  // Refines in place. Cells end where ptn[i] <= level, and new ends are written as `level`. `active` is the
  // start of the only active cell, or -1 for all. Fails unless `lab` is a permutation.
  Outcome refine(int* lab, int* ptn, int level, int active);

 private:
  static constexpr Set bit(int index) { return Set{1} << index; }

  Set read(const int* lab, const int* ptn, int level);
  void split_by_counts_in(Set splitter);
  void split_by_membership(Set members);

  int vertices_ = 0;
  std::array<Set, kMaxVertices> neighbors_{};
  std::array<Set, kMaxVertices> cells_{};  // by start position

  // Sets of start positions.
  Set new_ = 0;
  Set active_ = 0;
  Set divisible_ = 0;  // cells of two vertices or more

  uint64_t trace_ = 0;
};

}  // namespace cellsplit
