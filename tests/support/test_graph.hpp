// A graph in plain vectors, laid out like a cellsplit_graph_view.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "cellsplit/graph.h"

namespace cellsplit::test {

struct Edge {
  int from = 0;
  int to = 0;
  uint64_t label = 0;
};

struct TestGraph {
  int vertices = 0;
  bool directed = false;
  std::vector<size_t> starts = {0};  // vertices + 1 entries
  std::vector<int> degrees;
  std::vector<int> neighbors;
  std::vector<uint64_t> labels;  // empty, or indexed like `neighbors`
  std::vector<uint64_t> colors;  // empty, or one for each vertex

  [[nodiscard]] std::span<const int> row(int vertex) const {
    return std::span(neighbors).subspan(starts[vertex], degrees[vertex]);
  }
  [[nodiscard]] uint64_t color(int vertex) const { return colors.empty() ? 0 : colors[vertex]; }
  [[nodiscard]] size_t arc_count() const;

  // One entry for each entry of a row, so an undirected edge appears in both directions.
  [[nodiscard]] std::vector<Edge> arcs() const;

  [[nodiscard]] cellsplit_graph_view view() const;

  // Without `degrees`. Not for the result of scattered().
  [[nodiscard]] cellsplit_graph_view csr_view() const;
};

// These keep loops and repeats. The graph has labels if any is non-zero.
TestGraph from_edges(int vertices, const std::vector<Edge>& edges, std::vector<uint64_t> colors = {});
TestGraph from_arcs(int vertices, const std::vector<Edge>& arcs, std::vector<uint64_t> colors = {});

// A copy of a view of host memory.
TestGraph from_view(const cellsplit_graph_view& view);

// Vertex v becomes new_name[v].
TestGraph relabeled(const TestGraph& graph, const std::vector<int>& new_name);

// The same graph with rows stored in random order, unsorted, and with invalid entries in the gaps between
// them.
TestGraph scattered(const TestGraph& graph, uint64_t seed);

// Vertices are numbered graph after graph. The union is directed if any of the graphs is.
TestGraph disjoint_union(const std::vector<TestGraph>& graphs);

}  // namespace cellsplit::test
