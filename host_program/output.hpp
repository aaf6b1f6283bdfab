#pragma once

#include <concepts>
#include <string>
#include <string_view>

#include "handles.hpp"
#include "signals.hpp"

namespace cellsplit::command {

// A user's text as a CSV field:  out << Csv{name} << ',' << cell << '\n'
struct Csv {
  std::string_view text;
};

// A file that appears whole at `commit` or not at all, or standard output for the path "-".
class Output {
 public:
  explicit Output(const std::string& path);

  // Collects bytes for `take`, whose result is valid until its next call.
  Output();
  std::string_view take();

  Output& operator<<(std::string_view text);
  Output& operator<<(char c) { return *this << std::string_view(&c, 1); }
  Output& operator<<(Csv field);
  template <std::integral Number>
  Output& operator<<(Number number) {
    return *this << std::to_string(number);
  }

  void write_graph(const cellsplit_graph_view& view, cellsplit_format format);
  void flush();
  void commit();

 private:
  Handle<cellsplit_output, cellsplit_output_free> output_;
  RemovedOnSignal temporary_;
};

// Refuses an output path that is the same file as `other`, an input or another output. Either may be empty.
void require_distinct(const std::string& output, const std::string& other);

}  // namespace cellsplit::command
