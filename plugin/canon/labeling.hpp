#pragma once

#include "canon/symmetries.hpp"
#include "graph/graph.hpp"
#include "watch.hpp"

namespace cellsplit {

// The canonical labeling of a whole graph, in two steps. It keeps its arrays for the next graph.
class Labeling {
 public:
  // Returns the refinement hash, if wanted.
  Hash128 refine(Graph& graph, const Watch& watch, bool want_hash = false);

  // Orders the vertices that refine() left together, and returns the graph's group.
  Symmetries finish(Graph& graph, const Watch& watch);

  // Vertex lab()[i] becomes vertex i.
  [[nodiscard]] const HostArray<int>& lab() const { return lab_; }

 private:
  HostArray<int> lab_;
  HostArray<int> ptn_;
  HostArray<int> refined_lab_;
  int cells_ = 0;
};

}  // namespace cellsplit
