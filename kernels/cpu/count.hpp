// Neighbor counts on the host. All arrays are host memory, and all cells are checked.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "common/count.hpp"
#include "common/host_array.hpp"

namespace cellsplit {

inline std::span<const int> members(const int* lab, LabRange cell) {
  return {lab + cell.begin, lab + cell.end};
}

inline std::span<const int> row_of(const Rows& rows, int v) {
  return {rows.targets + rows.offsets[v], rows.targets + rows.offsets[v + 1]};
}

inline void add_row(std::span<const int> row, unsigned* counts) {
  for (const int target : row) ++counts[target];
}

// Lists the runs of ascending targets, and returns how many there are.
inline size_t list_runs(std::span<const int> targets, VertexCount* entries) {
  VertexCount* next = entries;
  int previous = -1;
  for (const int target : targets) {
    if (target == previous) {
      ++next[-1].count;
    } else {
      *next++ = {target, 1};
    }
    previous = target;
  }
  return next - entries;
}

// Room on the stack to merge a few short rows.
class MergedRows {
 public:
  // The targets of all the cell's rows, ascending, or nothing if they are too many.
  std::optional<std::span<const int>> merge(const Rows& rows, std::span<const int> cell);

 private:
  std::array<int, 32> targets_;
};

// The sum of the cell's degrees, from a sample if the cell is large. It passes over vertices out of range.
size_t estimate_arcs(const Rows& rows, const int* lab, LabRange cell);

class HostCounter {
 public:
  explicit HostCounter(Host& host) : host_(host) {}

  // How many threads this many arcs are worth, when each needs counts of its own.
  [[nodiscard]] size_t threads_for(size_t arcs, size_t vertices) const;

  void count(const Rows& rows, const CountJob& job, const DenseCounts& out);

  // Returns how many entries the lists have. Writes them only if they fit.
  size_t list(const Rows& rows, const CountJob& job, const CountLists& out);

 private:
  class Tally;

  void reserve(size_t threads, size_t vertices);
  Tally tally(size_t thread, size_t vertices);
  void add_in_parallel(const Rows& rows, std::span<const int> cell, size_t threads, unsigned* counts);

  // With null `entries`, these only measure.
  size_t list_cell(const Rows& rows, const int* lab, LabRange cell, VertexCount* entries);
  size_t list_in_turn(const Rows& rows, const CountJob& job, VertexCount* entries, size_t* ends);
  size_t list_side_by_side(const Rows& rows, const CountJob& job, size_t threads, const CountLists& out);

  Host& host_;
  HostArray<unsigned> counts_;   // a row for each thread; all zero between calls
  HostArray<uint64_t> touched_;  // likewise
  HostArray<size_t> starts_;
};

}  // namespace cellsplit
