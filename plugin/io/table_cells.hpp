#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/table.hpp"
#include "io/text.hpp"

namespace cellsplit::io {

// The text of a whole table with named columns.
class TableCells {
 public:
  TableCells(Text& text, bool has_header);

  [[nodiscard]] size_t rows() const { return row_numbers_.size(); }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<size_t>& row_numbers() const { return row_numbers_; }
  [[nodiscard]] const std::string& notes() const { return notes_; }

  // A NUL follows the text.
  [[nodiscard]] std::string_view at(size_t row, size_t column) const;

  [[noreturn]] void fail_at(size_t row, size_t column, const std::string& cause) const;

 private:
  void read_rows(Text& text);
  void add_row(const Fields& fields, size_t number);
  void drop_rows(const std::vector<bool>& dropped);
  void take_header();
  void keep_samples_below(size_t header);
  void check_widths() const;
  [[nodiscard]] size_t width(size_t row) const { return spans_[row].cells; }

  struct Span {
    size_t first, cells;  // in `starts_`
  };

  std::string file_;
  char separator_;
  std::string bytes_;
  std::vector<size_t> starts_ = {0};  // of each cell in `bytes_`, and the end
  std::vector<Span> spans_;           // of each row
  std::vector<size_t> row_numbers_;
  std::vector<std::string> names_;
  std::string notes_;
};

}  // namespace cellsplit::io
