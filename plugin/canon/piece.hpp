// What the steps of canonical labeling pass to one another.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/host.hpp"
#include "common/rows.hpp"
#include "watch.hpp"

namespace cellsplit {

// An ordered partition. A cell is named by its start position.
struct Cells {
  const int* lab;
  const int* sizes;  // by position; read only where a cell starts
};

// A graph with an equitable partition. Labeling it means ordering the vertices inside each cell, so that
// isomorphic pieces give the same graph.
struct Piece {
  Rows rows;
  Cells cells;
};

// The threads and the time that a labeling may use.
struct Effort {
  Host& host;
  const Watch& watch;

  void poll() const { watch.poll("searching", -1); }
};

// An arc in one word, which sorts by target.
constexpr uint64_t pack_arc(int target, uint32_t kind) {
  return (uint64_t{static_cast<uint32_t>(target)} << 32) | kind;
}
constexpr int target_of(uint64_t arc) { return static_cast<int>(arc >> 32); }
constexpr uint32_t kind_of(uint64_t arc) { return static_cast<uint32_t>(arc); }

// The graph with vertex lab[i] renamed to i, in a form that compares.
using Certificate = std::vector<uint64_t>;
Certificate certificate_of(const Rows& rows, std::span<const int> lab);

}  // namespace cellsplit
