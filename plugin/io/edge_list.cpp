// Edge lists from SNAP, KONECT, scripts and spreadsheets.
#include <algorithm>

#include "io/layout.hpp"
#include "io/preamble.hpp"
#include "io/scan.hpp"

namespace cellsplit::io {
namespace {

class RowParser {
 public:
  RowParser(const Layout& layout, const Preamble& preamble)
      : layout_(layout),
        numbers_only_(preamble.konect || preamble.edges),
        bipartite_(preamble.bipartite),
        width_(preamble.konect ? SIZE_MAX : layout.width),
        ends_lead_(layout.from == 0 && layout.to == 1),
        weight_follows_(layout.weight == 2 && width_ > 2) {}

  bool operator()(std::string_view line, Chunk& chunk) const {
    if (!ends_lead_ || !parse_plain(line, chunk)) parse_any(line, chunk);
    return true;
  }

 private:
  static bool is_plain(const char* at, Digits number) {
    return number.length > 0 && number.value < kTextName && (*at != '0' || number.length == 1);
  }

  // The usual line: two plain numbers and perhaps one more, with single separators.
  bool parse_plain(std::string_view line, Chunk& chunk) const {
    const char* at = line.data();
    const char* const end = at + line.size();
    const Digits from = read_digits(at);
    if (!is_plain(at, from) || !is_separator(at[from.length])) return false;
    at += from.length + 1;
    const Digits to = read_digits(at);
    if (!is_plain(at, to)) return false;
    at += to.length;
    std::string_view weight;
    if (at != end && (*at != '\r' || at + 1 != end)) {
      if (!is_separator(*at) || !weight_follows_) return false;
      weight = trim_blanks({at + 1, end});
      if (!std::ranges::all_of(weight, [](char c) { return is_digit(c) || c == '.' || c == '-'; }))
        return false;
    }
    chunk.add(from.value, to.value, weight);
    return true;
  }

  [[nodiscard]] bool is_separator(char c) const {
    return c == layout_.separator || (c == '\t' && layout_.separator == kBlanks);
  }

  void parse_any(std::string_view line, Chunk& chunk) const {
    if (const std::string_view trimmed = trim_field(line); is_comment(trimmed)) {
      chunk.doubtful_comments += is_doubtful(trimmed) ? 1 : 0;
      return;
    }
    if (line.find('\0') != std::string_view::npos) reject("the line holds a NUL byte");
    Fields& fields = chunk.fields;
    split_row(line, layout_.separator, fields, chunk.unquoted);
    if (fields.empty()) return;
    if (fields.size() > width_) {
      reject(
          "the row has ", fields.size(), " fields, but the first has ", layout_.first_fields.size(),
          "; quote names that hold the separator, or pick fields with --columns, or give another --format");
    }
    if (repeats_header(fields)) {
      ++chunk.repeated_headers;
      return;
    }
    const uint32_t from = chunk.end_named(name_in(fields, layout_.from, line));
    const uint32_t to = chunk.end_named(name_in(fields, layout_.to, line));
    const std::string_view weight =
        layout_.weight && *layout_.weight < fields.size() ? fields[*layout_.weight] : "";
    if (chunk.labeled && weight.find(',') != std::string_view::npos) check_no_comma_number(weight);
    chunk.add(from, to, weight);
  }

  // Joined files have a header each.
  [[nodiscard]] bool repeats_header(const Fields& fields) const {
    return layout_.first_row == FirstRow::header && std::ranges::equal(fields, layout_.first_fields) &&
           std::ranges::none_of(fields, is_number);
  }

  [[nodiscard]] std::string_view name_in(const Fields& fields, size_t column, std::string_view line) const {
    if (column >= fields.size() || fields[column].empty()) {
      reject("an edge needs two vertices, but field ", column + 1, " of ", quote(trim_field(line)),
             " is missing", fields.size() > 2 ? "; --columns picks other fields" : "");
    }
    const std::string_view name = fields[column];
    if ((numbers_only_ && !to_count(name)) || (bipartite_ && !plain_number(name))) {
      reject("expected a vertex number, but found ", quote(name));
    }
    return name;
  }

  // As text it would silently differ from the same number in another file.
  static void check_no_comma_number(std::string_view weight) {
    std::string plain(weight);
    std::erase(plain, ',');
    if (is_number(plain)) {
      reject("the comma in the weight ", quote(weight),
             " may mark decimals or thousands; write it like 1234.5");
    }
  }

  const Layout& layout_;
  bool numbers_only_;  // as in all files from SNAP and KONECT
  bool bipartite_;
  size_t width_;
  bool ends_lead_;
  bool weight_follows_;
};

// The whole file has the last word on a first row that the sample left in doubt.
void check_first_row(const Layout& layout, const Text& text, const Draft& draft) {
  const auto vertex_in = [&](size_t column) {
    return column < layout.first_fields.size() ? draft.names.find(layout.first_fields[column]) : std::nullopt;
  };
  bool in_doubt = false;
  if (layout.first_row == FirstRow::header_unless_vertices) {
    in_doubt = vertex_in(layout.from) || vertex_in(layout.to);
  } else if (layout.first_row == FirstRow::edge_if_repeated && draft.edges.size() > 0) {
    // A copy of the whole row proves nothing, because joined files repeat their header.
    const Edge first = draft.edges[0];
    const auto differs = [&](Edge edge) { return edge != first; };
    const auto meets = [&](Edge edge) {
      return differs(edge) && (edge.from == first.from || edge.from == first.to || edge.to == first.from ||
                               edge.to == first.to);
    };
    in_doubt = first.from != first.to && std::ranges::none_of(draft.edges, meets) &&
               std::ranges::any_of(draft.edges, differs);
  }
  if (!in_doubt) return;
  const auto field = [&](size_t column) {
    return quote(column < layout.first_fields.size() ? layout.first_fields[column] : "");
  };
  text.fail_at(layout.first_line, "cannot tell whether " + field(layout.from) + " and " + field(layout.to) +
                                      " are column names or the first edge; give --header or --no-header");
}

// Some lists begin with "vertices edges", or with the "rows columns entries" of a matrix.
void check_size_row(const Layout& layout, const Text& text, Draft& draft) {
  constexpr uint64_t kFewestEdges = 3;  // below that, such a row is mostly chance
  const std::vector<std::string>& first = layout.first_fields;
  if (draft.options.header != Header::automatic || layout.first_row != FirstRow::edge || first.size() > 3 ||
      draft.edges.size() <= kFewestEdges || to_count(first.back()) != draft.edges.size() - 1) {
    return;
  }
  const Edge sizes = draft.edges[0];
  if (sizes.from >= kTextName || (first.size() == 3 && sizes.from != sizes.to) ||
      std::any_of(draft.edges.begin() + 1, draft.edges.end(),
                  [&](Edge edge) { return std::max(edge.from, edge.to) > sizes.from; })) {
    return;
  }
  if (first.size() == 2 && sizes.to <= sizes.from) {
    return draft.note("the first row was read as an edge; if it counts vertices and edges, give --header");
  }
  text.fail_at(
      layout.first_line,
      "this row may give the graph's size or its first edge; give --header, --no-header or --format mtx");
}

// Names are text, so a slip in a numeric file makes a new vertex. These notes point at such slips.
void note_odd_names(const Text& text, Draft& draft, size_t doubtful_comments) {
  const NameTable& texts = draft.names.texts();
  std::optional<std::string_view> word;
  std::optional<std::string_view> respelled;
  for (size_t i = 0; i < texts.size(); ++i) {
    const std::string_view name = texts[i];
    if (doubtful_comments > 0 && is_comment(name)) {
      fail(Status::invalid_file, text.name(), ": ", quote(name),
           " is a vertex, but lines that begin like it are ", "comments; put such names in quotes");
    }
    if (!is_number(name)) {
      word = word.value_or(name);
    } else if (!respelled && !to_count(name.starts_with('0') ? "" : name)) {
      if (draft.names.find(std::to_string(value_of(name)))) respelled = name;
    }
  }
  if (word && 2 * texts.size() < draft.names.size()) {
    draft.note("most vertex names are numbers, but " + quote(*word) + " is not");
  }
  if (respelled) {
    draft.note(quote(*respelled) + " and " + quote(std::to_string(value_of(*respelled))) +
               " are different vertices, because names are text");
  }
}

}  // namespace

void parse_edge_list(Text& text, Draft& draft) {
  const Preamble preamble = read_preamble(text, draft);
  const Layout layout = find_layout(text, draft, preamble.vouches());
  Scanner scanner(text, draft);
  scanner.run(RowParser(layout, preamble));
  if (preamble.edges && draft.edges.size() < *preamble.edges) {
    draft.expect_entries(*preamble.edges, "; if that is meant, correct the count in the comment");
  }
  if (scanner.doubtful_comments > 0) {
    draft.note("skipped " + counted(scanner.doubtful_comments, "row that begins", "rows that begin") +
               " like a comment; put a name that begins with # or % in quotes");
  }
  if (scanner.repeated_headers > 0) {
    draft.note("skipped " + counted(scanner.repeated_headers, "repeat", "repeats") + " of the header");
  }
  if (!preamble.vouches()) check_size_row(layout, text, draft);
  if (preamble.bipartite) {
    draft.names.adopt_sides(draft.host, draft.edges, 'L', 'R');
    draft.note("the graph is bipartite, so its vertices are L1, L2, ... and R1, R2, ...");
  } else {
    draft.names.adopt(draft.host, draft.edges, std::move(scanner.names));
  }
  check_first_row(layout, text, draft);
  note_odd_names(text, draft, preamble.doubtful_comments + scanner.doubtful_comments);
}

}  // namespace cellsplit::io
