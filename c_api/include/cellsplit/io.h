/* Reading and writing graph files. docs/formats.md describes the formats and the rules. */
#ifndef CELLSPLIT_IO_H
#define CELLSPLIT_IO_H

#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int cellsplit_format;
enum {
  CELLSPLIT_FORMAT_AUTO = 0,
  CELLSPLIT_FORMAT_GRAPH6 = 1, /* when reading, any of these three accepts the other two */
  CELLSPLIT_FORMAT_SPARSE6 = 2,
  CELLSPLIT_FORMAT_DIGRAPH6 = 3,
  CELLSPLIT_FORMAT_DIMACS = 4,
  CELLSPLIT_FORMAT_MATRIX_MARKET = 5,
  CELLSPLIT_FORMAT_METIS = 6,
  CELLSPLIT_FORMAT_EDGE_LIST = 7
};

enum { CELLSPLIT_DIRECTION_OF_FILE = 0, CELLSPLIT_DIRECTED = 1, CELLSPLIT_UNDIRECTED = 2 };
enum { CELLSPLIT_HEADER_AUTO = 0, CELLSPLIT_HEADER_PRESENT = 1, CELLSPLIT_HEADER_ABSENT = 2 };
enum { CELLSPLIT_DEFAULT_MAX_VERTICES = 100000000 };

typedef struct cellsplit_read_options {
  size_t size;
  cellsplit_format format;
  int direction;
  int multi;           /* keep repeated lines as parallel edges */
  int edge_labels;     /* make weights the edges' labels */
  int simple;          /* drop direction, loops, repeats and labels */
  int max_vertices;    /* the most that a header may claim; 0 is CELLSPLIT_DEFAULT_MAX_VERTICES */
  int header;          /* whether an edge list's first row names its columns */
  const char* columns; /* an edge list's columns by name or number from 1: "from,to" or "from,to,weight" */
  const char* colors_path; /* a "vertex,color" table */
} cellsplit_read_options;

/* One graph of a file. Its pointers are valid until the reader moves on or is freed. */
typedef struct cellsplit_record {
  size_t size;
  const cellsplit_graph_view* view; /* CSR with ascending rows; NULL after the last graph */
  cellsplit_format format;
  uint64_t line;  /* where the graph ends */
  uint64_t edges; /* or arcs, if directed; loops and parallel edges count */
  uint64_t loops;
  uint64_t merged_edges; /* repeats that were left out */
  uint64_t dropped_loops;
  const char* notes; /* what was merged, skipped or unused: zero or more lines that end in '\n' */
  const char* text;  /* the graph's line, without header and line end, and not terminated; NULL */
  size_t text_size;  /* for an incremental line and outside the graph6 family */
} cellsplit_record;

/* Gives the graphs of a file in turn. It uses the context's threads for large graphs; a run of small
 * graph6, sparse6 or digraph6 lines uses neither threads nor new memory. */
typedef struct cellsplit_reader cellsplit_reader;

/* The path "-" is standard input. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_init(cellsplit_reader** out, cellsplit_context* context,
                                                        const char* path,
                                                        const cellsplit_read_options* options);

/* Reads a file's bytes, which must outlive the reader. `name` stands for its path, and may be NULL. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_init_memory(cellsplit_reader** out,
                                                               cellsplit_context* context, const char* name,
                                                               const void* bytes, size_t size,
                                                               const cellsplit_read_options* options);
CELLSPLIT_EXPORT void cellsplit_reader_free(cellsplit_reader** reader);

/* A fault in the file is CELLSPLIT_INVALID_FILE, with "file:line: cause" as the message. A reader that has
 * failed gives no more graphs. `watch` may be NULL. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_next(cellsplit_reader* reader,
                                                        const cellsplit_watch* watch,
                                                        cellsplit_record* record);

/* Sets `more` to whether anything follows the current graph. This invalidates the record's `text`. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_has_more(cellsplit_reader* reader,
                                                            const cellsplit_watch* watch, int* more);

/* Moves the next graphs of `reader`, about `bytes` of its text, to a new reader on another context, so that
 * another thread can parse them. Options, line numbers and messages stay the same. This waits for one line at
 * most, and ends the reader's current graph.
 *
 * Only short graph6, sparse6 and digraph6 lines move, and never a file's first graph or an incremental line.
 * If none is next, `graphs` is 0 and `part` is NULL: go on with cellsplit_reader_next. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_split(cellsplit_reader** part, cellsplit_context* context,
                                                         cellsplit_reader* reader, size_t bytes,
                                                         const cellsplit_watch* watch, uint64_t* graphs);

/* What the file calls a vertex of the current graph. The text is valid until the next call on the reader. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_vertex_name(cellsplit_reader* reader, int vertex,
                                                               const char** name);

/* Sets `vertex` to the vertex of the current graph with this name, or to -1. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_reader_find_vertex(const cellsplit_reader* reader,
                                                               const char* name, int* vertex);

/* The format that a path's extension stands for, or CELLSPLIT_FORMAT_AUTO. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_format_of_path(const char* path, cellsplit_format* format);

/* Buffered output. A regular file appears whole when committed, and not at all if freed before that.
 * Outputs need no context, and are independent of each other. */
typedef struct cellsplit_output cellsplit_output;

/* The path "-" is standard output. A NULL path collects the bytes in memory. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_output_init(cellsplit_output** out, const char* path);
CELLSPLIT_EXPORT void cellsplit_output_free(cellsplit_output** output);

CELLSPLIT_EXPORT cellsplit_status cellsplit_output_write(cellsplit_output* output, const void* bytes,
                                                         size_t size);

/* Writes a graph in host memory so that it reads back the same without options, or fails without writing
 * if the format cannot hold it. DIMACS holds every graph, and CELLSPLIT_FORMAT_AUTO picks graph6, sparse6,
 * digraph6 or DIMACS. The bytes do not depend on the order inside rows. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_output_graph(cellsplit_output* output,
                                                         const cellsplit_graph_view* view,
                                                         cellsplit_format format);

/* Hands over the bytes that wait in the buffer, and empties it. They are valid until the next call on the
 * output. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_output_take(cellsplit_output* output, const char** bytes,
                                                        size_t* size);

CELLSPLIT_EXPORT cellsplit_status cellsplit_output_flush(cellsplit_output* output);
CELLSPLIT_EXPORT cellsplit_status cellsplit_output_commit(cellsplit_output* output);

/* The file that a signal handler should remove until the commit, or "" if there is none. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_output_temporary_path(const cellsplit_output* output,
                                                                  const char** path);

#ifdef __cplusplus
}
#endif
#endif
