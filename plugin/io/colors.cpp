#include "io/colors.hpp"

#include <algorithm>

#include "io/table.hpp"
#include "io/values.hpp"

namespace cellsplit::io {

ColorTable::ColorTable(Text& text) : name_(text.name()) {
  const char separator = find_separator(text.peek(kSampleBytes));
  Fields fields;
  std::string unquoted;
  text.blaming_line([&] {
    while (const auto line = text.next_line()) {
      if (is_comment(trim_field(*line))) continue;
      split_row(*line, separator, fields, unquoted);
      if (fields.empty()) continue;
      const bool may_be_heading = rows_.empty() && !is_number(fields[0]);
      if (may_be_heading && fields.size() == 1) continue;
      if (fields.size() < 2) reject("the vertex ", quote(fields[0]), " has no color");
      if (fields.size() > 2) {
        reject("expected a vertex and its color, but the row has ", fields.size(),
               " fields; quote text that holds the separator, and remove other columns");
      }
      rows_.push_back({std::string(fields[0]), value_of(fields[1]), text.line(),
                       may_be_heading && !is_number(fields[1])});
    }
  });
}

void ColorTable::apply(Draft& draft) {
  if (!draft.colors.empty()) draft.note("the colors in " + name_ + " replace those in the graph's file");
  draft.colors.assign(draft.names.size(), 0);
  colored_.assign(draft.names.size(), false);
  const Row* heading = nullptr;
  for (const Row& row : rows_) {
    auto vertex = draft.names.find(row.vertex);
    // Our own tables put an apostrophe before a name that a spreadsheet would run as a formula.
    if (!vertex && row.vertex.starts_with('\''))
      vertex = draft.names.find(std::string_view(row.vertex).substr(1));
    if (!vertex && row.may_be_heading) {
      heading = &row;
      continue;
    }
    if (!vertex)
      fail(Status::invalid_file, name_, ":", row.line, ": the graph has no vertex ", quote(row.vertex));
    if (colored_[*vertex] && draft.colors[*vertex] != row.color) {
      fail(Status::invalid_file, name_, ":", row.line, ": ", quote(row.vertex), " already has another color");
    }
    colored_[*vertex] = true;
    draft.colors[*vertex] = row.color;
  }
  if (const size_t missing = std::count(colored_.begin(), colored_.end(), false); missing > 0) {
    draft.note(
        counted(missing, "vertex is", "vertices are") + " not in " + name_ + " and got color 0" +
        (heading != nullptr ? "; the row of " + quote(heading->vertex) + " was taken as its header" : ""));
  }
}

}  // namespace cellsplit::io
