#include "io/layout.hpp"

#include <algorithm>
#include <array>

#include "io/lookalikes.hpp"
#include "io/sample.hpp"
#include "io/values.hpp"

namespace cellsplit::io {
namespace {

constexpr size_t kMostTitleRows = 10;

// A column name in lower case, without spaces and punctuation.
std::string plain_name(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char c) { return std::string_view(" _-.:").find(c) != std::string_view::npos; });
  return plain;
}

std::optional<size_t> find_column(const Row& row, std::initializer_list<std::string_view> words) {
  constexpr std::array<std::string_view, 7> kSuffixes = {"", "id", "nid", "node", "nodeid", "vertex", "name"};
  for (const std::string_view word : words) {
    for (size_t column = 0; column < row.fields.size(); ++column) {
      const std::string name = plain_name(row[column]);
      if (name.starts_with(word) && std::ranges::count(kSuffixes, name.substr(word.size())) > 0)
        return column;
    }
  }
  return std::nullopt;
}

// The two columns that a row names as the ends of an edge.
std::optional<std::pair<size_t, size_t>> named_ends(const Row& row) {
  const auto from = find_column(row, {"source", "src", "from", "origin"});
  const auto to = find_column(row, {"target", "dst", "dest", "destination", "to", "tgt", "trg"});
  return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

// "node1, node2" names columns, unless the vertices are called node3 and so on.
bool numbers_its_columns(const Row& first, Rows rest) {
  return std::ranges::any_of(std::array{"node", "vertex", "id", "name", "gene", "protein"},
                             [&](std::string stem) {
    const auto is = [&](size_t column, const char* suffix) {
      return plain_name(first[column]) == stem + suffix;
    };
    return ((is(0, "1") && is(1, "2")) || (is(0, "a") && is(1, "b"))) &&
           std::ranges::none_of(rest, [&](const Row& row) {
      return plain_name(row[0]).starts_with(stem) || plain_name(row[1]).starts_with(stem);
    });
  });
}

// Pairs of words that name columns more often than vertices.
bool names_roles(const Row& row) {
  constexpr std::pair<std::string_view, std::string_view> kRoles[] = {
      {"parent", "child"}, {"child", "parent"},     {"head", "tail"},       {"tail", "head"},
      {"user", "friend"},  {"user", "item"},        {"sender", "receiver"}, {"sender", "recipient"},
      {"citing", "cited"}, {"follower", "followee"}};
  return std::ranges::any_of(kRoles, [&](const auto& roles) {
    return find_column(row, {roles.first}) == 0 && find_column(row, {roles.second}) == 1;
  });
}

bool has_number(const Row& row) { return std::ranges::any_of(row.fields, is_number); }

// Whether the row's first two fields include a name that is an end of one of the later rows.
bool recurs(const Row& row, Rows later) {
  const auto is_end = [&](std::string_view name) {
    return !name.empty() && !is_number(name) &&
           std::ranges::any_of(later, [&](const Row& other) { return other[0] == name || other[1] == name; });
  };
  return is_end(row[0]) || is_end(row[1]);
}

// How many rows stand above the table.
size_t count_titles(Rows rows, char separator) {
  const auto may_be_title = [](const Row& row) {
    return !is_number(row[0]) && (row.filled() != 2 || !is_number(row[1]) || row[0].ends_with(':'));
  };
  const size_t limit = std::min(kMostTitleRows, rows.size());
  for (size_t i = 0; i < limit && !is_number(rows[i][0]); ++i) {
    // A sentence can hold "from" and "to" as well, but is not as wide as the rows below it.
    const bool fits =
        i + 1 == rows.size() || separator != kBlanks || rows[i + 1].filled() == rows[i].filled();
    const bool set_apart = std::ranges::none_of(
        rows.first(i + 1), [&](const Row& row) { return recurs(row, rows.subspan(i + 1)); });
    if (named_ends(rows[i]) && fits && (i == 0 || set_apart)) return i;
  }
  size_t titles = 0;
  for (; titles < limit && titles + 1 < rows.size() && may_be_title(rows[titles]); ++titles) {
    const Row& row = rows[titles];
    const Rows table = rows.subspan(std::min(titles + 3, rows.size() - 1));
    const bool of_numbers = is_numeric(table, 0) && is_numeric(table, 1);
    const bool misfits = row.fields.size() != table.front().fields.size();
    const bool is_sentence =
        separator == kBlanks && (of_numbers || (row.filled() > 3 && !recurs(row, rows.subspan(titles + 1))));
    const bool stands_out = (of_numbers && row.before_gap && !has_number(rows[titles + 1])) ||
                            (misfits && (row.before_gap || is_sentence));
    if (row.filled() >= 2 && (!stands_out || recurs(row, rows.subspan(titles + 1)))) break;
  }
  return titles;
}

FirstRow judge_first_row(const Row& first, Rows rest) {
  if (named_ends(first)) return FirstRow::header_unless_vertices;
  if (is_number(first[0]) || is_number(first[1])) return FirstRow::edge;
  for (size_t column = 2; column < first.fields.size(); ++column) {
    if (is_number(first[column]) && is_numeric(rest, column)) return FirstRow::edge;
  }
  if (names_roles(first) || numbers_its_columns(first, rest)) return FirstRow::header_unless_vertices;
  for (size_t column = 0; column < first.fields.size(); ++column) {
    if (is_numeric(rest, column) && (column < 2 || !first[column].empty()))
      return FirstRow::header_unless_vertices;
  }
  return rest.empty() ? FirstRow::edge : FirstRow::edge_if_repeated;
}

// In "id,user,friend" the first column numbers the rows, but in "id,parent,since" it is a vertex.
bool may_number_rows(const Row& header) {
  constexpr std::array<std::string_view, 9> kNames = {"id",   "index",  "no",  "nr",      "row",
                                                      "edge", "edgeid", "key", "unnamed0"};
  return header.fields.size() > 2 && !named_ends(header) &&
         std::ranges::count(kNames, plain_name(header[0])) > 0;
}

// Gephi says in each row whether it is an arc.
bool marks_arcs(const Row& header, Rows rest) {
  const auto column = find_column(header, {"type"});
  return column &&
         std::ranges::any_of(rest, [&](const Row& row) { return lower_case(row[*column]) == "directed"; });
}

// A row wider than the first is mostly a name with the separator in it, or two lines run together.
size_t widest_allowed(const Row& first, Rows rest, bool is_header) {
  const size_t weighted = std::ranges::count_if(rest, [](const Row& row) { return !row[2].empty(); });
  const bool weights_are_optional = !is_header && 4 * weighted > rest.size() && is_numeric(rest, 2);
  return std::max<size_t>(first.fields.size(), weights_are_optional ? 3 : 2);
}

void choose_named_columns(const Row& header, Layout& layout) {
  // A data frame's index comes first, and has no name.
  const size_t skipped = header[0].empty() && header.fields.size() > 2 ? 1 : 0;
  std::tie(layout.from, layout.to) = named_ends(header).value_or(std::pair(skipped, skipped + 1));
  layout.weight = find_column(header, {"weight", "label", "value"});
  for (size_t column = std::max(layout.from, layout.to) + 1; !layout.weight && column < header.fields.size();
       ++column) {
    if (plain_name(header[column]) != "id") layout.weight = column;
  }
}

// Applies the user's list of columns. Returns whether it names any by the header.
bool choose_given_columns(const std::string& list, const Row& first, Layout& layout) {
  Fields wanted;
  std::string unquoted;
  split_row(list, ',', wanted, unquoted);
  if (wanted.size() != 2 && wanted.size() != 3) {
    fail(Status::invalid_argument, "--columns takes two or three columns, not ", quote(list));
  }
  bool by_name = false;
  const auto locate = [&](std::string_view column) -> size_t {
    if (const auto number = to_count(column); number && *number > 0) return *number - 1;
    by_name = true;
    const auto found = std::ranges::find(first.fields, lower_case(column), lower_case);
    if (found == first.fields.end()) reject("the first row has no column ", quote(column));
    return found - first.fields.begin();
  };
  layout.from = locate(wanted[0]);
  layout.to = locate(wanted[1]);
  layout.weight = wanted.size() == 3 ? std::optional(locate(wanted[2])) : std::nullopt;
  return by_name;
}

bool is_header(FirstRow row) { return row == FirstRow::header || row == FirstRow::header_unless_vertices; }

}  // namespace

Layout find_layout(Text& text, Draft& draft, bool is_sure) {
  const ReadOptions& options = draft.options;
  const std::string_view sample = text.peek(kSampleBytes);
  Layout layout{.separator = find_separator(sample)};
  const std::vector<Row> all = sample_rows(sample, layout.separator);
  if (all.empty()) return layout;

  const size_t titles = options.header == Header::absent ? 0 : count_titles(all, layout.separator);
  const Row& first = all[titles];
  const Rows rest = Rows(all).subspan(titles + 1);
  layout.first_line = text.line() + first.line;
  layout.first_fields = first.fields;
  layout.first_row = options.header == Header::present  ? FirstRow::header
                     : options.header == Header::absent ? FirstRow::edge
                                                        : judge_first_row(first, rest);
  if (options.columns.empty() && !is_sure) {
    const bool whole = text.ends_with(sample) && all.size() < kSampleRows;
    if (const char* advice = find_lookalike(all, titles, whole)) text.fail_at(layout.first_line, advice);
  }
  layout.width = widest_allowed(first, rest, is_header(layout.first_row));
  if (titles > 0) {
    const std::string& title = *std::ranges::find_if_not(all[0].fields, &std::string::empty);
    draft.note("skipped " + counted(titles, "title row", "title rows") + ", from " + quote(title));
  }
  while (titles > 0 && text.line() + 1 < layout.first_line) text.next_line();

  if (!options.columns.empty()) {
    if (choose_given_columns(options.columns, first, layout)) layout.first_row = FirstRow::header;
    layout.width = SIZE_MAX;
  } else if (is_header(layout.first_row)) {
    if (may_number_rows(first)) {
      text.fail_at(layout.first_line,
                   "the column " + quote(first[0]) +
                       " may number the rows or hold vertices; give --columns 2,3 or --columns 1,2");
    }
    choose_named_columns(first, layout);
  }
  if (is_header(layout.first_row)) {
    while (text.line() < layout.first_line) text.next_line();
    draft.note("line " + std::to_string(layout.first_line) + " is a header; edges join its columns " +
               quote(first[layout.from]) + " and " + quote(first[layout.to]));
    if (options.direction == Direction::from_file && !options.simple && !draft.traits.directed &&
        marks_arcs(first, rest))
      draft.note("the table marks rows as directed; --directed reads all rows as arcs");
  }
  return layout;
}

}  // namespace cellsplit::io
