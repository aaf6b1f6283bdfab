#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "io/growing_array.hpp"
#include "io/source.hpp"

namespace cellsplit::io {

// Removes the first line from text that ends in '\n', and returns it without the '\n'.
inline std::string_view take_line(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find('\n'));
  lines.remove_prefix(line.size() + 1);
  return line;
}

// A decoded file as whole lines. Each ends in '\n', and kSlack readable bytes follow the last.
// A view stays valid until the next call that may read.
class Text {
 public:
  static constexpr size_t kSlack = 16;

  Text(Host& host, const Watch& watch, std::string name, std::unique_ptr<Source> source);

  // A copy of `lines`, which come next in the other text.
  Text(Host& host, const Watch& watch, const Text& whole, std::string_view lines);

  // The lines that have been read but not consumed.
  [[nodiscard]] std::string_view waiting() const { return {buffer_.begin() + begin_, lines_end_ - begin_}; }

  // The next lines, without consuming them: at least `bytes` bytes unless the file ends first.
  std::string_view peek(size_t bytes);
  void consume(size_t bytes, size_t lines) {
    begin_ += bytes;
    line_ += lines;
  }

  // The next line without its '\n', or nothing at the end of the file.
  std::optional<std::string_view> next_line() {
    if (begin_ == lines_end_) fill(1);
    if (begin_ == lines_end_) return std::nullopt;
    std::string_view lines = waiting();
    const std::string_view line = take_line(lines);
    consume(line.size() + 1, 1);
    return line;
  }

  // Whether a view that `peek` has just returned reaches the end of the file.
  [[nodiscard]] bool ends_with(std::string_view lines) const {
    return exhausted_ && lines.size() == lines_end_ - begin_;
  }

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] size_t line() const { return line_; }  // the number of the last line consumed
  [[nodiscard]] double fraction() const { return source_->fraction(); }

  // Runs `parse`, and blames its Fault on the last line consumed.
  template <class Parse>
  auto blaming_line(const Parse& parse) {
    try {
      return parse();
    } catch (const Fault& fault) {
      fail_at(line_, fault.what(), fault.status());
    }
  }

  [[noreturn]] void fail_at(size_t line, const std::string& cause,
                            Status status = Status::invalid_file) const;

 private:
  void fill(size_t bytes);
  void read_more(size_t wanted);
  void start();

  Host& host_;
  const Watch& watch_;
  std::string name_;
  std::unique_ptr<Source> source_;
  GrowingArray<char> buffer_;  // its size is how much has been read
  size_t begin_ = 0;
  size_t lines_end_ = 0;
  size_t line_ = 0;
  bool started_ = false;
  bool exhausted_ = false;
};

}  // namespace cellsplit::io
