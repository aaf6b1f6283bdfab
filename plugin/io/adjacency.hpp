#pragma once

#include <compare>
#include <vector>

#include "common/host_array.hpp"
#include "common/rows.hpp"
#include "io/draft.hpp"

namespace cellsplit::io {

struct LabeledTarget {
  int target;
  uint64_t label;
  auto operator<=>(const LabeledTarget&) const = default;
};

// What became of a draft's entries.
struct Tally {
  uint64_t edges = 0;
  uint64_t loops = 0;
  uint64_t merged = 0;
  uint64_t dropped_loops = 0;
};

// Sorted rows without gaps, made from a draft. A small graph reuses the arrays of the one before.
class Adjacency {
 public:
  // Frees the edges of a large draft along the way.
  void build(Draft& draft, const Watch& watch);

  [[nodiscard]] const GraphView& view() const { return view_; }
  [[nodiscard]] const Tally& tally() const { return tally_; }

 private:
  HostArray<size_t> starts_;
  HostArray<int> targets_;
  HostArray<LabeledTarget> labeled_;
  HostArray<uint64_t> labels_;
  GraphView view_;
  Tally tally_;
};

}  // namespace cellsplit::io
