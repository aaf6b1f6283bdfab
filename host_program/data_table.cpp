#include "data_table.hpp"

#include <algorithm>
#include <sstream>

namespace cellsplit::command {

void TableOptions::declare(Arguments args) {
  args.option("CSV", "", path, "A table with a header; standard input by default");
  Arguments reading = args.under("Reading the table");
  reading.choice("--decimal", decimal_mark,
                 {{"point", CELLSPLIT_DECIMAL_POINT}, {"comma", CELLSPLIT_DECIMAL_COMMA}},
                 "The decimal mark, for a table that leaves it open");
  reading.flag("--no-header", no_header, "The first row holds values; the columns are named 1, 2, ...");
}

std::string shown(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string part(text.substr(0, kLongest));
  std::ranges::replace_if(part, [](unsigned char c) { return c < ' '; }, ' ');
  return '"' + part + (text.size() > kLongest ? "...\"" : "\"");
}

std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

DataTable::DataTable(Session& session, const TableOptions& options)
    : file_(options.path == "-" ? "standard input" : options.path) {
  const auto reading = sized<cellsplit_table_options>({.decimal_mark = options.decimal_mark,
                                                       .no_header = options.no_header ? 1 : 0,
                                                       .watch = session.watch()});
  table_ = decltype(table_)(cellsplit_table_init, session.context(), options.path.c_str(), &reading);
  check(cellsplit_table_describe(table_, &info_));
  for (size_t column = 0; column < info_.columns; ++column) {
    names_.push_back(to_utf8(info_.names[column]));
    by_lower_name_.emplace(lower_case(names_.back()), column);
  }
  session.note(info_.notes);
}

std::optional<size_t> DataTable::find(const std::string& name) const {
  std::vector<size_t> exact, similar;
  for (auto [at, end] = by_lower_name_.equal_range(lower_case(name)); at != end; ++at)
    (names_[at->second] == name ? exact : similar).push_back(at->second);
  const std::vector<size_t>& found = exact.empty() ? similar : exact;
  if (found.size() > 1) {
    throw Failure(file_ + ": columns " + std::to_string(found[0] + 1) + " and " +
                  std::to_string(found[1] + 1) + " are both named " + shown(name));
  }
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

size_t DataTable::column(const std::string& name) const {
  constexpr size_t kMostListed = 30;
  if (const auto found = find(name)) return *found;
  std::string message = file_ + " has no column " + shown(name) + "; its header has ";
  for (size_t i = 0; i < std::min(names_.size(), kMostListed); ++i)
    message += (i == 0 ? "" : ", ") + shown(names_[i]);
  if (names_.size() > kMostListed) message += ", ...";
  if (names_[0].find_first_of("0123456789") == 0) message += "; give --no-header if these are values";
  throw Failure(message);
}

std::vector<size_t> DataTable::columns(const std::vector<std::string>& lists) const {
  std::vector<size_t> found;
  for (const std::string& list : lists) {
    std::istringstream items(list);
    const char separator = find(list) ? '\n' : ',';
    for (std::string name; std::getline(items >> std::ws, name, separator);) found.push_back(column(name));
  }
  return found;
}

std::vector<const char*> DataTable::texts(size_t column) const {
  std::vector<const char*> texts(rows());
  check(cellsplit_table_texts(table_, column, texts.data(), nullptr));
  return texts;
}

size_t DataTable::count_numbers(size_t column) const {
  size_t numbers = 0;
  check(cellsplit_table_texts(table_, column, nullptr, &numbers));
  return numbers;
}

std::vector<double> DataTable::numbers(std::span<const size_t> columns) const {
  // The matrix is made last, so that a wide header above short rows fails before it takes the memory.
  std::vector<std::vector<double>> by_column;
  for (const size_t column : columns)
    check(cellsplit_table_numbers(table_, column, by_column.emplace_back(rows()).data()));
  std::vector<double> matrix;
  matrix.reserve(rows() * columns.size());
  for (size_t row = 0; row < rows(); ++row) {
    for (const std::vector<double>& values : by_column) matrix.push_back(values[row]);
  }
  return matrix;
}

std::optional<size_t> DataTable::first_row_after_gap() const {
  for (size_t row = 1; row < rows(); ++row) {
    if (info_.row_numbers[row] != info_.row_numbers[row - 1] + 1) return row;
  }
  return std::nullopt;
}

std::string DataTable::place(size_t row) const {
  return file_ + ": row " + std::to_string(info_.row_numbers[row]);
}

void DataTable::fail_at(size_t row, size_t column, const std::string& cause) const {
  throw Failure(place(row) + ", column " + shown(names_[column]) + ": " + cause, CELLSPLIT_INVALID_FILE);
}

}  // namespace cellsplit::command
