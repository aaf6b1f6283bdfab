#pragma once

#include <optional>
#include <string>

#include "session.hpp"

namespace cellsplit::command {

// How to read a graph file.
struct InputOptions {
  void declare(Arguments args);

  cellsplit_format format = CELLSPLIT_FORMAT_AUTO;
  bool directed = false, undirected = false;
  bool multi = false, edge_labels = false, simple = false;
  bool header = false, no_header = false;
  int max_vertices = CELLSPLIT_DEFAULT_MAX_VERTICES;
  std::string columns;
  std::string colors;
};

// The graphs of a file, in turn:  while (input.next()) use(input.view());
class GraphInput {
 public:
  GraphInput(Session& session, const std::string& path, const InputOptions& options);

  bool next();

  // Moves the next small graphs, about `bytes` of text, to an input that another thread can read with
  // `context`. Gives nothing if the next graph is not of that kind. See cellsplit_reader_split.
  std::optional<GraphInput> split(cellsplit_context* context, size_t bytes, const cellsplit_watch* watch);

  // Reads the first graph of a file that must have one.
  void first();

  // Whether another graph follows. This may wait for a pipe, and invalidates record().text.
  bool has_more();

  [[nodiscard]] const cellsplit_record& record() const { return record_; }
  [[nodiscard]] const cellsplit_graph_view& view() const { return *record_.view; }
  [[nodiscard]] uint64_t number() const { return number_; }  // of the current graph, from 1

  // Valid until the next call.
  const char* name(int vertex);

  // Throws if the graph has no such vertex.
  [[nodiscard]] int vertex_named(const std::string& name) const;

  // An object with the graph's size and the reader's notes, for a subcommand to add its results to.
  [[nodiscard]] Json describe() const;

 private:
  GraphInput(std::string path, uint64_t number) : path_(std::move(path)), number_(number) {}

  [[nodiscard]] const cellsplit_watch* watch() const {
    return session_ != nullptr ? session_->watch() : nullptr;
  }

  Session* session_ = nullptr;  // null in a part, which never waits
  std::string path_;
  Handle<cellsplit_reader, cellsplit_reader_free> reader_;
  cellsplit_record record_ = sized<cellsplit_record>();
  uint64_t number_ = 0;
};

// The words for --format, for input and output.
const std::vector<std::pair<std::string, int>>& format_choices();
const std::string& name_of_format(cellsplit_format format);

}  // namespace cellsplit::command
