#include "cellsplit/count.h"

#include "handles.hpp"

using namespace cellsplit;

cellsplit_status cellsplit_count_neighbors(cellsplit_graph* graph, const int* lab, int ind0, int ind2,
                                           int* counts) {
  return guarded([&] {
    Graph& self = enter(graph);
    const int n = self.vertices();
    if (ind0 < 0 || ind0 > ind2 || ind2 > n) fail(Status::invalid_argument, "the cell is not a range of lab");
    self.context().require_array(lab, ind2 - ind0, Memory::host, "lab");
    self.context().require_array(counts, n, Memory::host, "counts");
    for (int i = ind0; i < ind2; ++i) {
      if (lab[i] < 0 || lab[i] >= n) fail(Status::invalid_argument, "lab[", i, "] is ", lab[i]);
    }
    const Rows& rows = self.listed().rows;
    std::fill_n(counts, n, 0);
    for (int i = ind0; i < ind2; ++i) {
      for (size_t arc = rows.offsets[lab[i]]; arc < rows.offsets[lab[i] + 1]; ++arc) ++counts[rows.targets[arc]];
    }
  });
}
