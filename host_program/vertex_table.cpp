#include "vertex_table.hpp"

namespace cellsplit::command {

VertexTable::VertexTable(Session& session, const std::string& path) {
  if (path == "-" && session.options().json)
    throw Failure("a table cannot share standard output with --json");
  if (!path.empty()) out_ = path == "-" ? &session.out() : &file_.emplace(path);
}

void VertexTable::write_header(GraphInput& input, std::string_view columns) {
  if (!is_wanted()) return;
  is_numbered_ = input.has_more();
  *out_ << (is_numbered_ ? "graph," : "") << columns << '\n';
}

Output& VertexTable::begin_row(Output& rows, GraphInput& input, int vertex) const {
  if (is_numbered_) rows << input.number() << ',';
  return rows << Csv{input.name(vertex)} << ',';
}

void VertexTable::append(Output& rows) {
  if (!is_wanted()) return;
  *out_ << rows.take();
  out_->flush();
}

void VertexTable::commit() {
  if (file_) file_->commit();
}

}  // namespace cellsplit::command
