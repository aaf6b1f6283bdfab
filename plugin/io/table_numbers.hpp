// The numbers in a table's cells, as spreadsheets of any country show them.
#pragma once

#include <optional>

#include "io/table_cells.hpp"

namespace cellsplit::io {

// The values are those of the C ABI.
enum class DecimalMark { unknown, point, comma };

// How many of a column's cells spell a number, with either decimal mark.
size_t count_numbers(const TableCells& cells, size_t column);

class TableNumbers {
 public:
  explicit TableNumbers(DecimalMark given) : given_(given) {}

  // Stores a number for each row, or fails at the first cell that does not surely hold one.
  void read(const TableCells& cells, size_t column, double* values);

 private:
  DecimalMark mark_for(const TableCells& cells, size_t column);

  DecimalMark given_;
  std::optional<DecimalMark> of_table_;  // worked out once a column cannot tell by itself
};

}  // namespace cellsplit::io
