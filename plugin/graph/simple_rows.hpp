#pragma once

#include "graph/host_rows.hpp"

namespace cellsplit {

// Checks and copies a simple undirected graph in a single serial pass, which is all that most graphs need. It
// keeps its arrays for the next one.
class SimpleRows {
 public:
  // Returns false for any other view, valid or not; copy_view then finds out what it is.
  bool adopt(Host& host, const GraphView& view);

  ListedRows listed;

 private:
  bool transpose(const GraphView& view);
  bool ascends_and_is_symmetric();

  HostArray<int*> cursors_;
};

}  // namespace cellsplit
