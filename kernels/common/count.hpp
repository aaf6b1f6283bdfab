// A neighbor count as both back ends see it. See cellsplit/count.h.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "common/device.hpp"

namespace cellsplit {

enum class CountMethod { automatic, host, atomics, window, tiled };

struct LabRange {
  int begin;
  int end;

  [[nodiscard]] int size() const { return end - begin; }
};

struct VertexCount {
  int vertex;
  int count;
};

struct CountJob {
  const int* lab = nullptr;
  Memory lab_memory = Memory::host;
  std::span<const LabRange> cells;
  CountMethod method = CountMethod::automatic;
};

// One row of counts for each cell. They are unsigned, so that they may wrap.
struct DenseCounts {
  unsigned* counts = nullptr;
  Memory memory = Memory::host;
  bool accumulate = false;
};

struct CountLists {
  VertexCount* entries = nullptr;
  Memory memory = Memory::host;
  size_t capacity = 0;
  size_t* ends = nullptr;
};

// Counts on a device. A job has at least one cell, its ranges are sound, and together they are no longer than
// the graph has vertices. The vertices themselves are checked here, and a bad one leaves the outputs alone.
class DeviceCounter {
 public:
  virtual ~DeviceCounter() = default;

  // Returns whether the vertices were good.
  virtual bool count(DeviceRows& rows, const CountJob& job, const DenseCounts& out) = 0;

  // Returns how many entries the lists have, or nothing for bad vertices. Writes the lists only if they fit.
  virtual std::optional<size_t> list(DeviceRows& rows, const CountJob& job, const CountLists& out) = 0;
};

}  // namespace cellsplit
