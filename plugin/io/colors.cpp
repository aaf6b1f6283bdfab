#include "io/colors.hpp"

#include <algorithm>

#include "io/table.hpp"
#include "io/values.hpp"

namespace cellsplit::io {
namespace {

struct Columns {
  size_t vertex = 0;
  size_t color = 1;
  size_t width = 2;
};

// The columns that a header names, if it names both.
std::optional<Columns> named_columns(const Fields& header) {
  const auto find = [&](std::initializer_list<std::string_view> names) -> size_t {
    return std::ranges::find_first_of(header, names, {}, lower_case) - header.begin();
  };
  const size_t color = find({"color", "colour"});
  size_t vertex = find({"vertex", "node"});
  if (vertex == header.size()) vertex = find({"id", "name"});
  if (color == header.size() || vertex == header.size()) return std::nullopt;
  return Columns{vertex, color, header.size()};
}

}  // namespace

ColorTable::ColorTable(Text& text) : name_(text.name()) {
  const char separator = find_separator(text.peek(kSampleBytes));
  Fields fields;
  std::string unquoted;
  Columns columns;
  text.blaming_line([&] {
    while (const auto line = text.next_line()) {
      if (is_comment(trim_field(*line))) continue;
      split_row(*line, separator, fields, unquoted);
      if (fields.empty()) continue;
      if (const auto named = rows_.empty() ? named_columns(fields) : std::nullopt) {
        columns = *named;
        continue;
      }
      const bool may_be_heading = rows_.empty() && !is_number(fields[0]);
      if (may_be_heading && fields.size() == 1) continue;
      if (fields.size() > columns.width) {
        reject("the row has ", fields.size(), " fields instead of ", columns.width,
               "; quote text that holds the separator, or name two columns vertex and color");
      }
      fields.resize(columns.width);
      const std::string_view vertex = fields[columns.vertex];
      const std::string_view color = fields[columns.color];
      if (color.empty()) reject("the vertex ", quote(vertex), " has no color");
      rows_.push_back(
          {std::string(vertex), value_of(color), text.line(), may_be_heading && !is_number(color)});
    }
    if (rows_.empty()) reject("the table has no row with a vertex and its color");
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
