// The first rows of a table, from which its layout is guessed.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cellsplit::io {

constexpr size_t kSampleRows = 200;

struct Row {
  std::vector<std::string> fields;
  size_t line = 0;  // counted from the start of the sample
  bool before_gap = false;

  [[nodiscard]] std::string_view operator[](size_t column) const {
    return column < fields.size() ? std::string_view(fields[column]) : std::string_view();
  }
  [[nodiscard]] size_t filled() const { return fields.size() - std::ranges::count(fields, ""); }
};
using Rows = std::span<const Row>;

// Leaves out comments, empty rows and rows that cannot be split.
std::vector<Row> sample_rows(std::string_view lines, char separator);

// Whether the rows hold only numbers in this column, and at least one.
bool is_numeric(Rows rows, size_t column);

}  // namespace cellsplit::io
