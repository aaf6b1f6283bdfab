#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/adjacency.hpp"
#include "io/colors.hpp"

namespace cellsplit::io {

// Gives the graphs of one file in turn.
class Reader {
 public:
  Reader(Host& host, ReadOptions options, const std::string& path);
  Reader(Host& host, ReadOptions options, const std::string& name, std::string_view bytes);

  // Reads `lines`, which come next in the other reader's file.
  Reader(Host& host, const Reader& whole, std::string_view lines);

  // Returns false after the last graph. After a failure, every later call fails too.
  bool next(const Watch& watch);
  bool has_more(const Watch& watch);

  // See cellsplit_reader_split.
  struct Part {
    std::unique_ptr<Reader> reader;
    size_t graphs = 0;
  };
  Part split(Host& host, size_t bytes, const Watch& watch);

  [[nodiscard]] const Adjacency& graph() const { return adjacency_; }
  [[nodiscard]] const Draft& draft() const { return draft_; }
  [[nodiscard]] size_t line() const { return text_.line(); }
  [[nodiscard]] bool has_graph() const { return has_graph_; }

 private:
  void begin_step(const Watch& watch);
  bool parse();
  void finish();
  void add_notes();

  ReadOptions options_;
  Watch watch_;
  Text text_;
  Draft draft_;
  Adjacency adjacency_;
  std::optional<ColorTable> colors_;
  Format format_ = options_.format;
  std::string last_split_off_;  // the graph before the next line, unless that is the one in adjacency_
  size_t graphs_ = 0;
  bool has_graph_ = false;
  bool failed_ = false;
};

}  // namespace cellsplit::io
