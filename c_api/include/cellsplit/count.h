/* Neighbor counts: how often the vertices of a cell list each vertex. Loops and parallel arcs count as often
 * as they are listed, and sums wrap modulo 2^32.
 *
 * A cell is a range of `lab` within [0, vertices]; only that range is read. No vertex may occur twice in the
 * cells of one call. A call with bad input leaves its outputs as they were. */
#ifndef CELLSPLIT_COUNT_H
#define CELLSPLIT_COUNT_H

#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The vertices lab[begin .. end). */
typedef struct cellsplit_cell {
  int begin, end;
} cellsplit_cell;

typedef struct cellsplit_vertex_count {
  int vertex, count;
} cellsplit_vertex_count;

/* All methods give the same result. The last three need the device. */
enum {
  CELLSPLIT_COUNT_AUTO = 0,
  CELLSPLIT_COUNT_HOST = 1,
  CELLSPLIT_COUNT_ATOMICS = 2, /* one global atomic an arc */
  CELLSPLIT_COUNT_WINDOW = 3,  /* a shared-memory histogram of the cell's rows */
  CELLSPLIT_COUNT_TILED = 4    /* the same over a copy of all arcs that is grouped by target */
};

typedef struct cellsplit_count_options {
  size_t size;
  int accumulate;                 /* add to `counts` instead of overwriting them; not for lists */
  cellsplit_memory lab_memory;    /* of `lab` */
  cellsplit_memory result_memory; /* of `counts` or `entries`; `cells` and `ends` are always host memory */
  int method;                     /* CELLSPLIT_COUNT_*, for tests and benchmarks */
} cellsplit_count_options;

/* Sets counts[v], for every vertex v, to how often the vertices lab[ind0 .. ind2) list v. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_count_neighbors(cellsplit_graph* graph, const int* lab, int ind0,
                                                            int ind2, int* counts);

/* The same for each cell: cell k's count of v goes to counts[k * vertices + v]. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_count_dense(cellsplit_graph* graph, const int* lab,
                                                        const cellsplit_cell* cells, int cell_count,
                                                        int* counts, const cellsplit_count_options* options);

/* Lists each cell's non-zero counts, ascending by vertex, in time that follows the cell's arcs. The lists lie
 * back to back in `entries`, and cell k's ends before entries[ends[k]]. A `capacity` of `vertices` entries is
 * enough for one cell, and the sum of the cells' degrees for any call; CELLSPLIT_LIMIT_EXCEEDED means that it
 * was too small. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_count_sparse(cellsplit_graph* graph, const int* lab,
                                                         const cellsplit_cell* cells, int cell_count,
                                                         cellsplit_vertex_count* entries, size_t capacity,
                                                         size_t* ends,
                                                         const cellsplit_count_options* options);

#ifdef __cplusplus
}
#endif
#endif
