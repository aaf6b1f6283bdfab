#include "support/nauty_peer.hpp"

#include <algorithm>
#include <vector>

namespace cellsplit::test {

sparsegraph sparsegraph_of(const TestGraph& graph) {
  sparsegraph result{};
  result.nv = graph.vertices;
  result.nde = graph.arc_count();
  result.v = const_cast<size_t*>(graph.starts.data());
  result.d = const_cast<int*>(graph.degrees.data());
  result.e = const_cast<int*>(graph.neighbors.data());
  return result;
}

int refine_with_traces(const TestGraph& graph, Partition& partition) {
  sparsegraph rows = sparsegraph_of(graph);
  DEFAULTOPTIONS_TRACES(options);
  options.defaultptn = FALSE;
  int cells = partition.cell_count();
  int code = 0;
  refine_tr(&rows, partition.lab.data(), partition.ptn.data(), &cells, &code, &options);
  return cells;
}

int refine_with_nauty(const TestGraph& graph, Partition& partition) {
  sparsegraph rows = sparsegraph_of(graph);
  const int n = graph.vertices;
  const int words = SETWORDSNEEDED(n);
  std::vector<setword> active(words);
  for (int i = 0; i < n; ++i) {
    if (i == 0 || partition.ptn[i - 1] == 0) ADDELEMENT0(active.data(), i);
  }
  std::vector<int> scratch(n);
  int cells = partition.cell_count();
  int code = 0;
  // At level 0, new boundaries are written as 0 too.
  refine_sg(reinterpret_cast<::graph*>(&rows), partition.lab.data(), partition.ptn.data(), 0, &cells,
            scratch.data(), active.data(), &code, words, n);
  return cells;
}

}  // namespace cellsplit::test
