/* Tables of named columns, as spreadsheets and scripts save them: CSV with any usual separator, quotes, a
 * byte-order mark, UTF-16, titles above the header and blank rows, compressed or not. */
#ifndef CELLSPLIT_TABLE_H
#define CELLSPLIT_TABLE_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cellsplit_table cellsplit_table;

enum { CELLSPLIT_DECIMAL_AUTO = 0, CELLSPLIT_DECIMAL_POINT = 1, CELLSPLIT_DECIMAL_COMMA = 2 };

typedef struct cellsplit_table_options {
  size_t size;
  int decimal_mark; /* CELLSPLIT_DECIMAL_*; the automatic choice fails rather than guess at 1,234 */
  int no_header;    /* the first row holds values, and the columns are named 1, 2, ... */
  const cellsplit_watch* watch;
} cellsplit_table_options;

/* The pointers are valid as long as the table. */
typedef struct cellsplit_table_info {
  size_t size;
  size_t rows, columns;      /* without titles, header and blank rows */
  const char* const* names;  /* of each column; "" if it has none */
  const size_t* row_numbers; /* of each row, as a spreadsheet shows them */
  const char* notes;         /* what was skipped, a line for each */
} cellsplit_table_info;

/* Reads a whole file. The path "-" is standard input. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_table_init(cellsplit_table** out, cellsplit_context* context,
                                                       const char* path,
                                                       const cellsplit_table_options* options);
CELLSPLIT_EXPORT void cellsplit_table_free(cellsplit_table** table);

CELLSPLIT_EXPORT cellsplit_status cellsplit_table_describe(const cellsplit_table* table,
                                                           cellsplit_table_info* info);

/* Gives the text of each of a column's cells, without quotes and outer blanks, and counts those that spell a
 * number. Either output may be NULL. The texts are valid as long as the table. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_table_texts(const cellsplit_table* table, size_t column,
                                                        const char** texts, size_t* numbers);

/* Gives the finite number in each of a column's cells. An empty, ambiguous or other cell is
 * CELLSPLIT_INVALID_FILE, with its row and column in the message. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_table_numbers(cellsplit_table* table, size_t column,
                                                          double* values);

#ifdef __cplusplus
}
#endif
#endif
