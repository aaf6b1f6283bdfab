#include "io/table_cells.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "io/sample.hpp"
#include "io/values.hpp"
#include "io/words.hpp"

namespace cellsplit::io {
namespace {

constexpr char kOneColumn = '\n';  // a separator that no line holds

// The most frequent value of `measure` among the rows; the larger one in a tie.
template <class Measure>
size_t usual(Rows rows, const Measure& measure) {
  std::map<size_t, size_t, std::greater<>> counts;
  for (const Row& row : rows) ++counts[std::invoke(measure, row)];
  return counts.empty() ? 0 : std::ranges::max_element(counts, {}, [](auto& c) { return c.second; })->first;
}

size_t width_of(const Row& row) { return row.fields.size(); }

// One name, above numbers that their decimal commas have cut in two.
bool is_one_column_of_decimals(Rows rows) {
  return rows.size() > 1 && width_of(rows[0]) == 1 &&
         std::ranges::all_of(rows.subspan(1),
                             [](const Row& row) { return width_of(row) <= 2 && is_number(row[0]); });
}

std::string one_line_a_row(std::string_view lines) {
  std::string rows(lines);
  bool quoted = false;
  char previous = '\n';
  for (char& c : rows) {
    if (c == '"') quoted = !quoted && std::string_view("\n\t ,;|\"").find(previous) != std::string_view::npos;
    previous = c;
    if (quoted && c == '\n' && &c != &rows.back()) c = ' ';
  }
  return rows;
}

char choose_separator(Text& text, bool has_header) {
  constexpr size_t kEnoughForWideRows = 16 * kSampleBytes;
  const std::string sample = one_line_a_row(text.peek(kEnoughForWideRows));
  const char separator = find_separator(sample);
  if (separator == ',' && has_header && is_one_column_of_decimals(sample_rows(sample, ',')))
    return kOneColumn;
  if (separator != kBlanks) return separator;
  // The name above a single column may hold spaces.
  const std::vector<Row> rows = sample_rows(sample, kBlanks);
  return rows.size() > 1 && usual(Rows(rows).subspan(1), width_of) == 1 ? kOneColumn : kBlanks;
}

bool has_odd_quotes(std::string_view text) { return std::ranges::count(text, '"') % 2 != 0; }

bool is_remark(std::string_view line) {
  return (line.starts_with("# ") && !line.starts_with("# of ")) || trim_field(line) == "#";
}

class RowSplitter {
 public:
  RowSplitter(Text& text, char separator) : text_(text), separator_(separator) {}

  // Takes the line that was read last. A cell in quotes may go on over more lines, whose breaks become
  // spaces.
  const Fields& split(std::string_view line) {
    const size_t first_line = text_.line();
    auto fault = try_to_split(line);
    if (fault && has_odd_quotes(line)) {
      joined_ = trim_blanks(line);
      for (bool is_open = true; is_open;) {
        const auto next = text_.next_line();
        if (!next) text_.fail_at(first_line, "a quote is not closed");
        (joined_ += ' ') += trim_blanks(*next);
        is_open = !has_odd_quotes(*next);
      }
      fault = try_to_split(joined_);
    }
    if (fault) text_.fail_at(first_line, *fault);
    return fields_;
  }

 private:
  std::optional<std::string> try_to_split(std::string_view row) try {
    if (row.find('\0') != std::string_view::npos) return "the row holds binary data";
    split_row(row, separator_, fields_, unquoted_);
    return std::nullopt;
  } catch (const Fault& fault) {
    return fault.what();
  }

  Text& text_;
  char separator_;
  Fields fields_;
  std::string unquoted_, joined_;
};

bool names_totals(std::string_view cell) {
  const std::string word = lower_case(cell.substr(0, cell.find(':')));
  return word == "total" || word == "totals" || word == "grand total" || word == "sum";
}

bool has_only_words(const Row& row) {
  return std::ranges::none_of(row.fields, [](const std::string& field) {
    return !field.empty() && (is_digit(field[0]) || field[0] == '-');
  });
}

// The header is the first row that is as wide as the table, unless a better one follows it.
size_t find_header(Rows rows) {
  const Rows body = rows.subspan(rows.size() / 2);
  const size_t width = usual(body, width_of);
  const size_t filled = usual(body, &Row::filled);
  // A data frame's index has no name.
  const auto fits = [&](const Row& row) { return width_of(row) >= width && row.filled() + 1 >= filled; };
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!fits(rows[i])) continue;
    // Unquoted decimal commas make every row wider than the header, which must not pass for a title.
    if (i > 0 && is_number(rows[i][0]) && rows[i - 1].filled() > 1 && !rows[i - 1].before_gap &&
        has_only_words(rows[i - 1]))
      return i - 1;
    const bool has_rival = i + 2 < rows.size() && fits(rows[i + 1]) && has_only_words(rows[i + 1]);
    if (!has_rival || (!rows[i].before_gap && rows[i].filled() == rows[i + 1].filled())) return i;
  }
  return 0;
}

}  // namespace

TableCells::TableCells(Text& text, bool has_header)
    : file_(text.name()), separator_(choose_separator(text, has_header)) {
  read_rows(text);
  if (rows() == 0) fail(Status::invalid_file, file_, ": the table is empty");
  if (has_header) {
    take_header();
  } else {
    while (names_.size() < width(0)) names_.push_back(std::to_string(names_.size() + 1));
  }
  check_widths();
}

std::string_view TableCells::at(size_t row, size_t column) const {
  if (column >= width(row)) return "";
  const size_t* start = &starts_[spans_[row].first + column];
  return {bytes_.data() + start[0], start[1] - start[0] - 1};
}

void TableCells::fail_at(size_t row, size_t column, const std::string& cause) const {
  const std::string name = names_[column].empty() ? std::to_string(column + 1) : quote(names_[column]);
  fail(Status::invalid_file, file_, ": row ", row_numbers_[row], ", column ", name, ": ", cause);
}

void TableCells::read_rows(Text& text) {
  RowSplitter splitter(text, separator_);
  bool only_remarks = true;
  for (size_t number = 1; auto line = text.next_line(); ++number) {
    if (line->starts_with("```")) continue;
    only_remarks = only_remarks && is_remark(*line);
    if (only_remarks) {
      line->remove_prefix(1);  // NumPy writes its header as a remark
    } else if (is_remark(*line) &&
               (separator_ == kBlanks || line->find(separator_) == std::string_view::npos)) {
      continue;
    }
    if (const Fields& fields = splitter.split(*line); !fields.empty()) add_row(fields, number);
  }
}

void TableCells::add_row(const Fields& fields, size_t number) {
  spans_.push_back({starts_.size() - 1, fields.size()});
  row_numbers_.push_back(number);
  for (const std::string_view field : fields) {
    bytes_.append(field) += '\0';
    starts_.push_back(bytes_.size());
  }
}

void TableCells::drop_rows(const std::vector<bool>& dropped) {
  size_t kept = 0;
  for (size_t row = 0; row < rows(); ++row) {
    if (dropped[row]) continue;
    spans_[kept] = spans_[row];
    row_numbers_[kept++] = row_numbers_[row];
  }
  spans_.resize(kept);
  row_numbers_.resize(kept);
}

void TableCells::take_header() {
  std::vector<Row> sample(std::min(rows(), kSampleRows));
  for (size_t row = 0; row < sample.size(); ++row) {
    for (size_t column = 0; column < width(row); ++column) sample[row].fields.emplace_back(at(row, column));
    sample[row].before_gap = row + 1 < rows() && row_numbers_[row + 1] > row_numbers_[row] + 1;
  }
  const size_t header = find_header(sample);
  names_ = sample[header].fields;
  if (header > 0) {
    notes_ += "skipped " + counted(header, "title row", "title rows") + "; the header is row " +
              std::to_string(row_numbers_[header]) + '\n';
  }

  keep_samples_below(header);
}

void TableCells::keep_samples_below(size_t header) {
  std::vector<bool> dropped(rows(), true);
  size_t repeats = 0;
  for (size_t row = header + 1; row < rows(); ++row) {
    for (size_t column = 0; dropped[row] && column < names_.size(); ++column)
      dropped[row] = at(row, column) == names_[column];
    repeats += dropped[row] ? 1 : 0;
  }
  if (repeats > 0) notes_ += "skipped " + counted(repeats, "repeat", "repeats") + " of the header\n";
  if (rows() > header + 2 && names_totals(at(rows() - 1, 0))) {
    size_t row = header + 1;
    while (at(row, 0) != at(rows() - 1, 0)) ++row;
    // It is a value like any other if an earlier row has it too.
    if (row == rows() - 1) {
      dropped[row] = true;
      notes_ += "skipped the totals in row " + std::to_string(row_numbers_[row]) + '\n';
    }
  }
  drop_rows(dropped);
}

void TableCells::check_widths() const {
  for (size_t row = 0; row < rows(); ++row) {
    if (width(row) <= names_.size()) continue;
    fail(Status::invalid_file, file_, ": row ", row_numbers_[row], " has ", width(row),
         " cells, but the table has ", counted(names_.size(), "column", "columns"),
         "; name every column, and quote cells that hold the separator");
  }
}

}  // namespace cellsplit::io
