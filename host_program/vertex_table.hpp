#pragma once

#include <optional>

#include "graph_input.hpp"

namespace cellsplit::command {

// An optional CSV file with a row for each vertex. With several graphs, its first column is `graph`.
class VertexTable {
 public:
  // An empty path is no table.
  VertexTable(Session& session, const std::string& path);

  [[nodiscard]] bool is_wanted() const { return out_ != nullptr; }

  // Call at the input's first graph.
  void write_header(GraphInput& input, std::string_view columns);

  // Starts a row in `rows`, up to the comma after the vertex's name.
  Output& begin_row(Output& rows, GraphInput& input, int vertex) const;

  void append(Output& rows);
  void commit();

 private:
  std::optional<Output> file_;
  Output* out_ = nullptr;
  bool is_numbered_ = false;
};

}  // namespace cellsplit::command
