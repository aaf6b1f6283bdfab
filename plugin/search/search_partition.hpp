#pragma once

#include <memory>

#include "cpu/splitter_refiner.hpp"
#include "graph/graph.hpp"
#include "watch.hpp"

namespace cellsplit {

// See cellsplit_partition.
class SearchPartition {
 public:
  // `lab` and `ptn` are host arrays, or null to start from the colors.
  SearchPartition(std::shared_ptr<Graph> graph, const int* lab, const int* ptn, const Watch& watch);

  void individualize(int vertex);
  void backtrack(int depth);

  [[nodiscard]] Context& context() const { return graph_->context(); }
  [[nodiscard]] const SplitterRefiner& refiner() const { return refiner_; }
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] uint64_t code() const { return path_[depth_].code; }

 private:
  struct Node {
    int mark;
    uint64_t code;
  };

  std::shared_ptr<Graph> graph_;
  SplitterRefiner refiner_;
  HostArray<Node> path_;  // by depth
  int depth_ = 0;
};

}  // namespace cellsplit
