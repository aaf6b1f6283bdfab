#pragma once

#include <vector>

#include "common/rows.hpp"
#include "io/adjacency.hpp"
#include "io/format.hpp"
#include "io/output.hpp"

namespace cellsplit::io {

// Writes graphs so that they read back the same without options. The bytes do not depend on the order
// inside a row. Its scratch is reused from graph to graph.
class Writer {
 public:
  // Fails before the first byte if the view is invalid or the format cannot hold the graph.
  // The automatic format is the first of graph6, sparse6, digraph6 and DIMACS that can.
  void write(const GraphView& graph, Format format, Output& output);

 private:
  struct Features {
    uint64_t edges = 0;
    bool loops = false, multi = false, labels = false, colors = false, isolated = false;
  };

  // Row v in ascending order. In an undirected graph that is only its part up to v.
  const std::vector<LabeledTarget>& row(int v);

  Features survey();
  [[nodiscard]] const char* obstacle(Format format, const Features& has) const;
  [[nodiscard]] Format choose(const Features& has) const;

  void write_matrix(Output& output, bool directed);
  void write_sparse6(Output& output);
  void write_lines(Output& output, const Features& has, bool dimacs);

  GraphView graph_;
  std::vector<LabeledTarget> row_;
  std::vector<bool> touched_;
};

}  // namespace cellsplit::io
