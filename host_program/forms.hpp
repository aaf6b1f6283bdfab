// What canon and uniq share: computing forms, and choosing the format in which graphs are written.
#pragma once

#include "stream.hpp"

namespace cellsplit::command {

class Canonizer {
 public:
  Canonizer(Worker& worker, bool is_timed)
      : worker_(worker), is_timed_(is_timed), canon_(cellsplit_canon_init, worker.context()) {}

  // Valid until the next call.
  const cellsplit_form& canonize(const cellsplit_graph_view& view);

  // A line of JSON about the input's current graph, which must be the latest one canonized.
  [[nodiscard]] std::string json_line(const GraphInput& input) const;

 private:
  Worker& worker_;
  bool is_timed_;
  Handle<cellsplit_canon, cellsplit_canon_free> canon_;
  cellsplit_form form_ = sized<cellsplit_form>();
  Timing timing_;
};

// Where graphs go, and how.
struct GraphOutputOptions {
  void declare(Arguments args);

  std::string path;
  cellsplit_format format = CELLSPLIT_FORMAT_AUTO;
};

// The graphs that a run writes: to a file, or to standard output unless something else takes their place.
class GraphOutput {
 public:
  GraphOutput(Session& session, const GraphOutputOptions& options, bool replaced_on_standard_output);

  [[nodiscard]] bool is_wanted() const { return is_wanted_; }

  // Whether the user chose another format than the current graph has, by name or by the file's extension.
  [[nodiscard]] bool converts(const GraphInput& input) const {
    return has_chosen_format() && chosen_ != input.record().format;
  }

  // Call at the input's first graph. This invalidates the record's text.
  void prepare(GraphInput& input);

  // For the input's current graph, or a relabeling of it. All graphs of a file get formats that can share
  // one.
  [[nodiscard]] cellsplit_format format_for(const GraphInput& input) const;

  Output& out() { return file_ ? *file_ : session_.out(); }
  void commit();

 private:
  [[nodiscard]] bool has_chosen_format() const { return chosen_ != CELLSPLIT_FORMAT_AUTO; }

  Session& session_;
  std::optional<Output> file_;
  bool is_wanted_;
  cellsplit_format chosen_;
  bool has_several_ = false;
};

}  // namespace cellsplit::command
