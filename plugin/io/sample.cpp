#include "io/sample.hpp"

#include "io/table.hpp"
#include "io/text.hpp"
#include "io/values.hpp"

namespace cellsplit::io {

std::vector<Row> sample_rows(std::string_view lines, char separator) {
  std::vector<Row> rows;
  Fields fields;
  std::string unquoted;
  for (size_t line = 1; !lines.empty() && rows.size() < kSampleRows; ++line) {
    const std::string_view text = take_line(lines);
    if (is_comment(trim_field(text))) continue;
    try {
      split_row(text, separator, fields, unquoted);
    } catch (const Fault&) {
      continue;  // the parser reports it with its line
    }
    if (!fields.empty()) rows.push_back({.fields = {fields.begin(), fields.end()}, .line = line});
    if (fields.empty() && !rows.empty()) rows.back().before_gap = true;
  }
  return rows;
}

bool is_numeric(Rows rows, size_t column) {
  return std::ranges::any_of(rows, [&](const Row& row) { return is_number(row[column]); }) &&
         std::ranges::all_of(rows,
                             [&](const Row& row) { return row[column].empty() || is_number(row[column]); });
}

}  // namespace cellsplit::io
