/* Canonical forms, isomorphism and automorphism groups.
 *
 * Color values, arcs, loops, parallel edges and labels all count. An undirected edge is the same as an arc
 * each way. Results are the same on every back end and for any number of threads. All arrays are in host
 * memory, and every `watch` may be NULL. */
#ifndef CELLSPLIT_CANON_H
#define CELLSPLIT_CANON_H

#include "graph.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Computes canonical forms, one after another, and holds the latest. */
typedef struct cellsplit_canon cellsplit_canon;

/* Its pointers are valid until the next cellsplit_canonize* call on the handle. */
typedef struct cellsplit_form {
  size_t size;
  /* Vertex i of the canonical graph is vertex lab[i] of the given one, as in nauty. */
  const int* lab;
  /* CSR with ascending rows; parallel arcs ascend by label. Labels or colors that are all 0 are NULL. Two
   * graphs are isomorphic exactly when these arrays are equal. */
  const cellsplit_graph_view* graph;
} cellsplit_form;

CELLSPLIT_EXPORT cellsplit_status cellsplit_canon_init(cellsplit_canon** out, cellsplit_context* context);
CELLSPLIT_EXPORT void cellsplit_canon_free(cellsplit_canon** canon);

/* The graph must belong to the handle's context. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_canonize(cellsplit_canon* canon, cellsplit_graph* graph,
                                                     const cellsplit_watch* watch, cellsplit_form* form);

/* The same without a graph handle, which is faster for small graphs. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_canonize_view(cellsplit_canon* canon,
                                                          const cellsplit_graph_view* view,
                                                          const cellsplit_watch* watch, cellsplit_form* form);

/* The hash of the latest form. Its tag names the version of the form. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_canon_hash(cellsplit_canon* canon, cellsplit_hash* hash);

/* Sets `isomorphic` to 1 or 0. If 1, vertex v of `first` corresponds to vertex mapping[v] of `second`, which
 * has been checked arc by arc; `mapping` may be NULL. Running out of time is CELLSPLIT_TIME_LIMIT, and sets
 * neither. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_isomorphism(cellsplit_graph* first, cellsplit_graph* second,
                                                        const cellsplit_watch* watch, int* isomorphic,
                                                        int* mapping);

/* The automorphism group of a graph. */
typedef struct cellsplit_group cellsplit_group;

/* Its pointers live as long as the handle. */
typedef struct cellsplit_group_view {
  size_t size;
  int orbit_count;
  const int* orbits; /* by vertex: the lowest vertex of its orbit, as in nauty */
  /* Generator g maps points[i] to images[i] for generator_starts[g] <= i < generator_starts[g + 1], and fixes
   * every other vertex. */
  size_t generator_count;
  const size_t* generator_starts;
  const int* points;
  const int* images;
  double log10_order;
} cellsplit_group_view;

CELLSPLIT_EXPORT cellsplit_status cellsplit_group_init(cellsplit_group** out, cellsplit_graph* graph,
                                                       const cellsplit_watch* watch);
CELLSPLIT_EXPORT void cellsplit_group_free(cellsplit_group** group);
CELLSPLIT_EXPORT cellsplit_status cellsplit_group_get(const cellsplit_group* group,
                                                      cellsplit_group_view* view);

/* The exact order in decimal, of up to 200 million digits. The text lives as long as the handle. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_group_order(cellsplit_group* group, const char** decimal);

#ifdef __cplusplus
}
#endif
#endif
