// Works out where an edge list's table begins and what its columns are.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/draft.hpp"
#include "io/table.hpp"

namespace cellsplit::io {

// What the first row is, and how sure that is.
enum class FirstRow {
  edge,
  header,
  header_unless_vertices,  // in doubt if its names turn up as vertices
  edge_if_repeated,        // in doubt unless one of its names turns up again
};

struct Layout {
  char separator = kBlanks;
  size_t from = 0;
  size_t to = 1;
  std::optional<size_t> weight = 2;
  size_t width = 3;  // the most fields that a row may have
  FirstRow first_row = FirstRow::edge;
  size_t first_line = 0;
  std::vector<std::string> first_fields;
};

// Consumes any titles and the header. `is_sure` says that the text is known to be an edge list.
Layout find_layout(Text& text, Draft& draft, bool is_sure);

}  // namespace cellsplit::io
