#pragma once

#include <cstdint>

#include "common/device.hpp"
#include "common/hash.hpp"

namespace cellsplit {

// Fails, naming the first bad entry, unless `lab` (in host memory) holds each vertex once.
void require_permutation(const int* lab, int vertices);

// A partition on its way into a refiner.
struct PartitionInput {
  const int* lab = nullptr;  // null, with `ptn`, for a single cell
  const int* ptn = nullptr;
  Memory memory = Memory::host;
  const uint8_t* active = nullptr;  // in host memory, by start position; null if all cells are active
};

// Where a refiner puts its partition. Null arrays are skipped.
struct PartitionOutput {
  int* lab = nullptr;
  int* ptn = nullptr;
  int* cells = nullptr;  // each vertex's cell, counted from 0
  Memory memory = Memory::host;
  uint8_t* active = nullptr;  // in host memory, by start position
};

// When Refiner::advance should return although cells are still active.
//
// A round's work is its active vertices plus their arcs. Rounds whose work lies outside [low, high] would
// run better on the other back end. They use up patience: a small round by 1, a large one by its excess.
struct Stint {
  int64_t rounds = INT64_MAX;
  int64_t work = INT64_MAX;
  int64_t low = 0;
  int64_t high = INT64_MAX;
  int64_t patience = INT64_MAX;

  // Accounts for a round that is about to run, and returns whether it should.
  CELLSPLIT_SHARED bool admits(int64_t round_work) {
    if (rounds <= 0 || work <= 0) return false;
    if (round_work < low) patience -= 1;
    if (round_work > high) patience -= round_work - high;
    if (patience < 0) return false;
    --rounds;
    work -= round_work;
    return true;
  }
};

struct RefinerState {
  int cells = 0;
  int active_vertices = 0;  // zero once the partition is stable
};

// One back end's loops for round-by-round refinement. A cell is named by its start position. A round splits
// every cell by its vertices' signatures over the active cells, and activates each fragment but the first
// of the largest. Back ends agree on cells, their order and their activity after every round.
//
// A refiner that is loaded with `remember` runs one round a stint, and keeps the cell names from before it.
class Refiner {
 public:
  virtual ~Refiner() = default;

  // Runs rounds, and returns how many of them split a cell.
  virtual int advance(const Signatures& signatures, Stint& stint) = 0;

  virtual RefinerState state() = 0;
  virtual void activate_all() = 0;

  // Exactly whether the vertices of each cell have the same multiset of (kind, neighbor's cell).
  virtual bool is_equitable() = 0;

  // The same for the cells that the last round touched, with the neighbors' remembered cells.
  virtual bool last_round_was_exact() = 0;

  // The sum of vertex_term and arc_term over the graph; arcs end in remembered cells if `remembered`.
  virtual Hash128 quotient_sum(bool remembered) = 0;

  // Vertices ascend inside each cell.
  virtual void store(const PartitionOutput& output) = 0;
};

class DeviceRefiner : public Refiner {
 public:
  virtual void load(const DeviceRows& rows, const PartitionInput& input, bool remember) = 0;
};

}  // namespace cellsplit
