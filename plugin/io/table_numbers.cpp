#include "io/table_numbers.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "io/words.hpp"

namespace cellsplit::io {
namespace {

using Signs = std::span<const std::string_view>;

constexpr std::string_view kMinuses[] = {"-", "\u2212"};
constexpr std::string_view kUnits[] = {"%", "$", "\u20ac", "\u00a3", "\u00a5"};
constexpr std::string_view kGroupMarks[] = {",", ".", " ", "'", "\u2019", "\u00a0", "\u202f"};

struct Number {
  double value;
  std::string_view unit;
};

// Removes the one of the signs that the text begins with, and returns it.
std::string_view take_prefix(std::string_view& text, Signs signs) {
  if (text.empty() || is_digit(text.front())) return {};
  const auto found = std::ranges::find_if(signs, [&](std::string_view s) { return text.starts_with(s); });
  if (found == signs.end()) return {};
  text.remove_prefix(found->size());
  return *found;
}

std::string_view take_unit(std::string_view& text) {
  std::string_view unit = take_prefix(text, kUnits);
  for (const std::string_view sign : kUnits) {
    if (!unit.empty() || !text.ends_with(sign)) continue;
    unit = sign;
    text.remove_suffix(sign.size());
  }
  text = trim_field(text);
  return unit;
}

size_t move_digits(std::string_view& text, std::string& to) {
  const size_t length = std::ranges::find_if_not(text, is_digit) - text.begin();
  to += text.substr(0, length);
  text.remove_prefix(length);
  return length;
}

// Moves the digits before the decimal mark, which may stand in groups: 1,234,567 or 12,34,567.
bool move_whole_part(std::string_view& text, char decimal_mark, std::string& to) {
  const size_t leading = move_digits(text, to);
  std::string_view first_mark;
  size_t group = 3;
  while (!text.starts_with(decimal_mark)) {
    const std::string_view mark = take_prefix(text, kGroupMarks);
    if (mark.empty()) break;
    if (first_mark.empty()) first_mark = mark;
    if (mark != first_mark || leading == 0 || leading > 3 || to[0] == '0') return false;
    group = move_digits(text, to);
    if (group != 3 && (group != 2 || mark != ",")) return false;
  }
  return group == 3;
}

std::optional<Number> to_truth(std::string_view text) {
  const std::string word = lower_case(text);
  if (word != "true" && word != "false") return std::nullopt;
  return Number{word == "true" ? 1.0 : 0.0, {}};
}

std::optional<Number> to_number(std::string_view text, DecimalMark mark) {
  if (text.ends_with('e') || text.ends_with('E')) return to_truth(text);
  // Accountants put a negative amount in brackets, or its sign last.
  const bool bracketed = text.starts_with('(') && text.ends_with(')');
  if (bracketed) text = text.substr(1, text.size() - 2);
  bool negative = bracketed || !take_prefix(text, kMinuses).empty();
  if (!negative && text.starts_with('+')) {
    text.remove_prefix(1);
  } else if (!negative && text.ends_with('-')) {
    text.remove_suffix(1);
    negative = true;
  }
  const std::string_view unit = take_unit(text);
  if (!negative && !unit.empty()) negative = !take_prefix(text, kMinuses).empty();

  const char decimal_mark = mark == DecimalMark::comma ? ',' : '.';
  std::string plain;
  if (!move_whole_part(text, decimal_mark, plain)) return std::nullopt;
  if (text.starts_with(decimal_mark)) {
    text.remove_prefix(1);
    move_digits(text, plain += '.');
  }
  if (plain.empty() || (!text.empty() && text[0] != 'e' && text[0] != 'E')) return std::nullopt;
  plain += text;
  double value = 0;
  const auto [stop, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
  if (error != std::errc() || stop != plain.data() + plain.size()) return std::nullopt;
  return Number{(negative ? -value : value) / (unit == "%" ? 100 : 1), unit};
}

bool spells_number(std::string_view text) {
  return to_number(text, DecimalMark::point) || to_number(text, DecimalMark::comma);
}

// The mark that a cell must have been written with, if only one fits.
DecimalMark mark_shown(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return DecimalMark::unknown;
  const bool point = to_number(text, DecimalMark::point).has_value();
  if (point == to_number(text, DecimalMark::comma).has_value()) return DecimalMark::unknown;
  return point ? DecimalMark::point : DecimalMark::comma;
}

DecimalMark mark_of_column(const TableCells& cells, size_t column) {
  DecimalMark mark = DecimalMark::unknown;
  for (size_t row = 0; row < cells.rows() && mark == DecimalMark::unknown; ++row)
    mark = mark_shown(cells.at(row, column));
  return mark;
}

// The mark that the columns of numbers agree on.
DecimalMark mark_of_table(const TableCells& cells) {
  DecimalMark agreed = DecimalMark::unknown;
  for (size_t column = 0; column < cells.names().size(); ++column) {
    const DecimalMark mark = mark_of_column(cells, column);
    if (mark == DecimalMark::unknown || mark == agreed || count_numbers(cells, column) < cells.rows())
      continue;
    if (agreed != DecimalMark::unknown) return DecimalMark::unknown;
    agreed = mark;
  }
  return agreed;
}

std::string why_no_number(std::string_view text, DecimalMark mark) {
  if (text.empty()) return "the cell is empty";
  if (!spells_number(text)) return quote(text) + " is not a number";
  return quote(text) + " is not a number with a decimal " + (mark == DecimalMark::comma ? "comma" : "point") +
         ", as the column's others are";
}

}  // namespace

size_t count_numbers(const TableCells& cells, size_t column) {
  size_t numbers = 0;
  for (size_t row = 0; row < cells.rows(); ++row) numbers += spells_number(cells.at(row, column)) ? 1 : 0;
  return numbers;
}

DecimalMark TableNumbers::mark_for(const TableCells& cells, size_t column) {
  if (given_ != DecimalMark::unknown) return given_;
  if (const DecimalMark mark = mark_of_column(cells, column); mark != DecimalMark::unknown) return mark;
  for (size_t row = 0; row < cells.rows(); ++row) {
    const std::string_view text = cells.at(row, column);
    if (text.find_first_of(".,") == std::string_view::npos || !spells_number(text)) continue;
    if (!of_table_) of_table_ = mark_of_table(cells);
    if (*of_table_ != DecimalMark::unknown) return *of_table_;
    // Where decimals have commas, spreadsheets separate cells by something else.
    if (cells.separator() == ',' && text.find(',') == std::string_view::npos) continue;
    cells.fail_at(row, column,
                  quote(text) + " may have decimals or thousands; give --decimal point or --decimal comma");
  }
  return DecimalMark::point;
}

void TableNumbers::read(const TableCells& cells, size_t column, double* values) {
  const DecimalMark mark = mark_for(cells, column);
  std::string_view unit;
  for (size_t row = 0; row < cells.rows(); ++row) {
    const std::string_view text = cells.at(row, column);
    const auto number = to_number(text, mark);
    if (!number) cells.fail_at(row, column, why_no_number(text, mark));
    if (row == 0) unit = number->unit;
    if (number->unit != unit)
      cells.fail_at(row, column, quote(text) + " has another unit than " + quote(cells.at(0, column)));
    values[row] = number->value;
  }
}

}  // namespace cellsplit::io
