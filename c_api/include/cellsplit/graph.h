/* A graph handle holds a checked copy of the caller's graph, on the host, the device or both. */
#ifndef CELLSPLIT_GRAPH_H
#define CELLSPLIT_GRAPH_H

#include "context.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cellsplit_graph cellsplit_graph;

/* Vertex v lists neighbors[starts[v] .. starts[v] + degrees[v]). Rows may be unsorted, with gaps between
 * them. An undirected edge is listed at both ends, a loop once, and a parallel edge as often as it occurs. */
typedef struct cellsplit_graph_view {
  size_t size;
  int vertices;
  int directed;
  const size_t* starts;    /* sparsegraph.v */
  const int* degrees;      /* sparsegraph.d; NULL for CSR, where `starts` has vertices + 1 entries */
  const int* neighbors;    /* sparsegraph.e */
  const uint64_t* labels;  /* optional, indexed like `neighbors`; NULL means 0 everywhere */
  const uint64_t* colors;  /* optional, one for each vertex; NULL means 0 everywhere */
  cellsplit_memory memory; /* of all five arrays */
} cellsplit_graph_view;

typedef struct cellsplit_graph_info {
  size_t size;
  int vertices;
  int directed;
  uint64_t arcs;  /* entries in all rows */
  uint64_t loops; /* entries that name their own row */
} cellsplit_graph_info;

/* Checks and copies the view. The caller's arrays are not used after the call. */
CELLSPLIT_EXPORT cellsplit_status cellsplit_graph_init(cellsplit_graph** out, cellsplit_context* context,
                                                       const cellsplit_graph_view* view);
CELLSPLIT_EXPORT void cellsplit_graph_free(cellsplit_graph** graph);

CELLSPLIT_EXPORT cellsplit_status cellsplit_graph_describe(const cellsplit_graph* graph,
                                                           cellsplit_graph_info* info);

#ifdef __cplusplus
}
#endif
#endif
