#include "io/lookalikes.hpp"

#include <array>

#include "io/values.hpp"
#include "io/words.hpp"

namespace cellsplit::io {
namespace {

constexpr size_t kSmallestMatrix = 3;

bool could_be_square(Rows rows, size_t order, bool whole) {
  return order >= kSmallestMatrix && (whole ? rows.size() == order : rows.size() <= order);
}

// A square of numbers that has only zeros and ones, or only zeros on its diagonal.
bool is_bare_matrix(Rows rows, bool whole) {
  const size_t order = rows.front().fields.size();
  if (!could_be_square(rows, order, whole)) return false;
  bool binary = true;
  bool hollow = true;
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto& fields = rows[i].fields;
    if (fields.size() != order || !std::ranges::all_of(fields, is_number)) return false;
    binary =
        binary && std::ranges::all_of(fields, [](std::string_view field) { return value_of(field) <= 1; });
    hollow = hollow && value_of(fields[i]) == 0;
  }
  return binary || hollow;
}

// The first row lists the names that begin the other rows, with or without a corner field before them.
bool is_named_matrix(Rows rows, bool whole) {
  const std::span<const std::string> top = rows.front().fields;
  const Rows body = rows.subspan(1);
  const auto heads_rows = [&](std::span<const std::string> names) {
    return could_be_square(body, names.size(), whole) &&
           std::ranges::equal(names.first(body.size()), body, {}, {}, [](const Row& row) {
      return row[0];
    }) && std::ranges::any_of(body, [&](const Row& row) { return row.fields.size() == names.size() + 1; });
  };
  return heads_rows(top) || heads_rows(top.subspan(1));
}

// Such as "a -> b", or "a pp b" in Cytoscape's interaction files.
bool has_connector(const Row& row) {
  constexpr std::array<std::string_view, 9> kConnectors = {"-",  "--", "->", "-->", "<->",
                                                           "=>", "→",  "pp", "pd"};
  return !row[2].empty() && std::ranges::count(kConnectors, row[1]) > 0;
}

bool lists_neighbors(const Row& row) { return row[0].ends_with(':') || row[1] == ":"; }

bool is_bracketed(const Row& row) {
  const auto opens = [&](char open, char close) {
    return row[0].starts_with(open) && row[0].find(close) == std::string_view::npos &&
           row.fields.back().ends_with(close);
  };
  return opens('(', ')') || opens('[', ']');
}

// R's write.table counts the rows in a column that its header leaves out.
bool has_row_numbers(const Row& header, Rows body) {
  size_t number = 0;
  return !header.before_gap && header.fields.size() > 1 && body.size() > 1 &&
         std::ranges::none_of(header.fields, is_number) && std::ranges::all_of(body, [&](const Row& row) {
    return row.fields.size() == header.fields.size() + 1 && to_count(row[0]) == ++number;
  });
}

}  // namespace

const char* find_lookalike(Rows all, size_t titles, bool whole) {
  const Rows rows = all.subspan(titles);
  if (has_row_numbers(all.front(), all.subspan(1))) {
    return "the first field may number the rows or hold vertices; give --columns 2,3 or --columns 1,2";
  }
  if (is_bare_matrix(rows, whole) || is_named_matrix(rows, whole)) {
    return "this looks like an adjacency matrix; export an edge list, or give --columns 1,2 if it is one";
  }
  if (std::ranges::all_of(rows, has_connector)) {
    return "the second field seems to join the vertices; give --columns 1,3, or --columns 1,2 if it is a "
           "vertex";
  }
  if (std::ranges::all_of(rows, lists_neighbors)) {
    return "this looks like lists of neighbors; export an edge list, or give --columns 1,2 if it is one";
  }
  if (std::ranges::all_of(rows, is_bracketed)) {
    return "the rows are in brackets; remove those, or give --columns 1,2 if they belong to the names";
  }
  return nullptr;
}

}  // namespace cellsplit::io
