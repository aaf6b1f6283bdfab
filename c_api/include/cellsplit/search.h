/* For search loops: individualize a vertex, refine from it alone, and backtrack. All arrays are on the host.
 */
#ifndef CELLSPLIT_SEARCH_H
#define CELLSPLIT_SEARCH_H

#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An equitable partition of a graph, and the way back to its root. */
typedef struct cellsplit_partition cellsplit_partition;

typedef struct cellsplit_partition_options {
  size_t size;
  const int* lab; /* with `ptn`, the partition to start from; NULL starts from the colors alone */
  const int* ptn;
  const cellsplit_watch* watch; /* for the root's refinement */
} cellsplit_partition_options;

/* A cell is named by its start position. The arrays are the handle's own: they stay in place until it is
 * freed, and always show its current state. The three numbers are as of the call. */
typedef struct cellsplit_partition_view {
  size_t size;
  int depth; /* how many vertices are individualized */
  int cells;
  uint64_t code;         /* a hash of the refinements below the root, invariant under relabeling */
  const int* lab;        /* the vertices cell by cell, in no set order inside a cell */
  const int* places;     /* by vertex: its position in `lab` */
  const int* cell_of;    /* by vertex: where its cell starts */
  const int* cell_sizes; /* by position: the size of the cell that starts there, or 0 */
} cellsplit_partition_view;

/* The root, at depth 0, has the cells that cellsplit_refine gives, in the same order. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_partition_init(cellsplit_partition** out, cellsplit_graph* graph,
                                                           const cellsplit_partition_options* options);
CELLSPLIT_EXPORT void cellsplit_partition_free(cellsplit_partition** partition);

CELLSPLIT_EXPORT cellsplit_status cellsplit_partition_get(const cellsplit_partition* partition,
                                                          cellsplit_partition_view* view);

/* Goes one level down: gives `vertex` the last position of its cell as a cell of its own, and refines until
 * the partition is equitable. A vertex that is alone already is an error. `view` may be NULL. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_partition_individualize(cellsplit_partition* partition,
                                                                    int vertex,
                                                                    cellsplit_partition_view* view);

/* Restores the cells of an earlier depth, but not the order inside them. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_partition_backtrack(cellsplit_partition* partition, int depth);

/* A refiner for a search that keeps the partition itself, in nauty's way. cellsplit/nauty.h is built on it.
 */
typedef struct cellsplit_hook cellsplit_hook;

/* Checks and copies the view, and refuses parallel edges, which nauty gets wrong. The watch may be NULL; its
 * time counts from this call. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_hook_init(cellsplit_hook** out, cellsplit_context* context,
                                                      const cellsplit_graph_view* view,
                                                      const cellsplit_watch* watch);
CELLSPLIT_EXPORT void cellsplit_hook_free(cellsplit_hook** hook);

/* Refines a node of a depth-first search whose root has level 1. A cell ends where ptn[i] <= level, and new
 * ends are written as `level`. `cells` is their number, before and after. `active` is the start of the only
 * cell that the partition may not be equitable to, or -1 for any. `code` receives an invariant from 2 to
 * 32766. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_hook_refine(cellsplit_hook* hook, int* lab, int* ptn, int level,
                                                        int active, int* cells, int* code);

#ifdef __cplusplus
}
#endif
#endif
