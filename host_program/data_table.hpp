// A CSV file of samples, whose columns are found by name.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "session.hpp"

namespace cellsplit::command {

struct TableOptions {
  void declare(Arguments args);

  std::string path = "-";
  int decimal_mark = CELLSPLIT_DECIMAL_AUTO;
  bool no_header = false;
};

// In quotes, and shortened, for a message.
std::string shown(std::string_view text);

std::string lower_case(std::string text);

class DataTable {
 public:
  DataTable(Session& session, const TableOptions& options);

  [[nodiscard]] size_t rows() const { return info_.rows; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  // The one column with this name, or else with this name in another case. Throws if there is none.
  [[nodiscard]] size_t column(const std::string& name) const;

  // Each item is a column's name, or several with commas between them.
  [[nodiscard]] std::vector<size_t> columns(const std::vector<std::string>& lists) const;

  [[nodiscard]] std::vector<const char*> texts(size_t column) const;
  [[nodiscard]] size_t count_numbers(size_t column) const;

  // [rows][columns]
  [[nodiscard]] std::vector<double> numbers(std::span<const size_t> columns) const;

  // The first row that does not directly follow the one before it in the file.
  [[nodiscard]] std::optional<size_t> first_row_after_gap() const;

  // "data.csv: row 7", as a spreadsheet counts.
  [[nodiscard]] std::string place(size_t row) const;
  [[noreturn]] void fail_at(size_t row, size_t column, const std::string& cause) const;

 private:
  [[nodiscard]] std::optional<size_t> find(const std::string& name) const;

  Handle<cellsplit_table, cellsplit_table_free> table_;
  cellsplit_table_info info_ = sized<cellsplit_table_info>();
  std::string file_;
  std::vector<std::string> names_;
  std::multimap<std::string, size_t> by_lower_name_;
};

}  // namespace cellsplit::command
