#include "cellsplit/table.h"

#include "handles.hpp"
#include "io/table_cells.hpp"
#include "io/table_numbers.hpp"

using namespace cellsplit;

struct cellsplit_table {
  io::TableCells cells;
  io::TableNumbers numbers;
  std::vector<const char*> names;
};

namespace {

void require_column(const cellsplit_table* table, size_t column) {
  const size_t columns = required(table, "the table").cells.names().size();
  if (column >= columns) fail(Status::invalid_argument, "column is ", column, "; the table has ", columns);
}

}  // namespace

cellsplit_status cellsplit_table_init(cellsplit_table** out, cellsplit_context* context, const char* path,
                                      const cellsplit_table_options* options) {
  return init_handle(out, [&] {
    Host& host = enter(context)->host();
    const auto given = read_struct(options, "options");
    const io::DecimalMark mark = read_enum(given.decimal_mark, io::DecimalMark::comma, "decimal_mark");
    const std::string file = &required(path, "the path");
    const Watch watch = read_watch(given.watch);
    io::Text text(host, watch, io::display_name(file), io::open_file(host, watch, file));
    cellsplit_table table{.cells = io::TableCells(text, given.no_header == 0),
                          .numbers = io::TableNumbers(mark)};
    for (const std::string& name : table.cells.names()) table.names.push_back(name.c_str());
    return table;
  });
}

void cellsplit_table_free(cellsplit_table** table) { free_handle(table); }

cellsplit_status cellsplit_table_describe(const cellsplit_table* table, cellsplit_table_info* info) {
  return guarded([&] {
    const io::TableCells& cells = required(table, "the table").cells;
    write_struct(info,
                 {.rows = cells.rows(),
                  .columns = table->names.size(),
                  .names = table->names.data(),
                  .row_numbers = cells.row_numbers().data(),
                  .notes = cells.notes().c_str()},
                 "info");
  });
}

cellsplit_status cellsplit_table_texts(const cellsplit_table* table, size_t column, const char** texts,
                                       size_t* numbers) {
  return guarded([&] {
    require_column(table, column);
    for (size_t row = 0; texts != nullptr && row < table->cells.rows(); ++row)
      texts[row] = table->cells.at(row, column).data();
    if (numbers != nullptr) *numbers = io::count_numbers(table->cells, column);
  });
}

cellsplit_status cellsplit_table_numbers(cellsplit_table* table, size_t column, double* values) {
  return guarded([&] {
    require_column(table, column);
    if (table->cells.rows() > 0) table->numbers.read(table->cells, column, &required(values, "values"));
  });
}
