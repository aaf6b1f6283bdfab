/* Partition refinement, also known as color refinement or the Weisfeiler-Leman test.
 *
 * A partition is nauty's pair of arrays: `lab` lists the vertices cell by cell, and ptn[i] == 0 ends a cell
 * at position i. The last position always ends one. */
#ifndef CELLSPLIT_REFINE_H
#define CELLSPLIT_REFINE_H

#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cellsplit_refine_options {
  size_t size;
  int from_colors; /* start from the colors alone: `lab` and `ptn` are only written, and may be NULL */
  cellsplit_memory memory; /* of `lab`, `ptn`, `colors`, `cells` and `history` */
  const uint64_t* colors;  /* replaces the graph's colors for this call */
  int* cells;              /* receives the number of each vertex's cell, counted from 0 in cell order */
  int limit_rounds;        /* stop after `max_rounds` rounds */
  int max_rounds;
  int* history; /* with a round limit: row k of max_rounds + 1 receives `cells` as of round k */
  int want_hash;
  const cellsplit_watch* watch;
} cellsplit_refine_options;

typedef struct cellsplit_refine_stats {
  size_t size;
  int cells;
  int rounds;        /* those that split a cell */
  int device_rounds; /* how many of them ran on the device */
  int collisions;    /* how often the exact check failed and another seed took over */
  cellsplit_hash
      hash; /* with `want_hash`: equal for two graphs when this refinement cannot tell them apart */
} cellsplit_refine_stats;

/* Replaces the partition with the coarsest equitable one below it that also separates colors and loops.
 * The order of cells depends only on structure and colors; vertices ascend inside each cell, and `ptn` holds
 * only 0 and 1. A failed call leaves `lab` and `ptn` as they were. `stats` may be NULL. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_refine(cellsplit_graph* graph, int* lab, int* ptn,
                                                   const cellsplit_refine_options* options,
                                                   cellsplit_refine_stats* stats);

/* Refines the disjoint union of `count` graphs from their colors, so cell numbers compare across graphs. They
 * are all directed or all undirected. Vertices are numbered graph after graph in `cells` and in the options'
 * `colors` and `history`. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_refine_batch(cellsplit_context* context,
                                                         const cellsplit_graph_view* views, size_t count,
                                                         int* cells, const cellsplit_refine_options* options,
                                                         cellsplit_refine_stats* stats);

/* Sets `equitable` to 1 if the vertices of each cell agree in color, in loops, and in how many neighbors of
 * each kind they have in each cell; else to 0. The check is exact. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_is_equitable(cellsplit_graph* graph, const int* lab,
                                                         const int* ptn, cellsplit_memory memory,
                                                         int* equitable);

/* The quotient graph of an equitable partition. */
typedef struct cellsplit_quotient cellsplit_quotient;

/* Each vertex of cell `from` lists `count` neighbors in cell `to` with this label. */
typedef struct cellsplit_quotient_arc {
  int from, to;
  uint64_t label;
  uint64_t count;
} cellsplit_quotient_arc;

typedef struct cellsplit_quotient_view {
  size_t size;
  int cells;
  const int* cell_sizes;
  size_t arc_count;
  const cellsplit_quotient_arc* arcs; /* ascending by (from, to, label) */
} cellsplit_quotient_view;

/* `lab` and `ptn` are host arrays. A partition that is not equitable is an error. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_quotient_init(cellsplit_quotient** out, cellsplit_graph* graph,
                                                          const int* lab, const int* ptn);
CELLSPLIT_EXPORT void cellsplit_quotient_free(cellsplit_quotient** quotient);

/* The view's arrays live as long as the handle. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_quotient_get(const cellsplit_quotient* quotient,
                                                         cellsplit_quotient_view* view);

#ifdef __cplusplus
}
#endif
#endif
