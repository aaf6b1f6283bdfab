#pragma once

#include "common/host_array.hpp"
#include "common/rows.hpp"

namespace cellsplit {

// A serial shortcut past Graph, whose construction takes longer than nauty's whole search of a small graph.
// It reuses its arrays, and leaves every unusual or invalid graph to Graph.
class SimpleRows {
 public:
  // Copies a view in host memory, and returns whether it is simple, symmetric and without labels and colors.
  bool adopt(Host& host, const GraphView& view);

  [[nodiscard]] const Rows& rows() const { return rows_; }

 private:
  bool transpose(const GraphView& view);
  bool ascends_and_is_symmetric();

  HostArray<size_t> offsets_;
  HostArray<int> targets_;
  HostArray<int*> cursors_;  // into each row
  Rows rows_;
};

}  // namespace cellsplit
