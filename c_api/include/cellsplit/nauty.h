/* For programs that use nauty. This header needs nauty's on the include path. */
#ifndef CELLSPLIT_NAUTY_H
#define CELLSPLIT_NAUTY_H

#include <nausparse.h>

#include "../cellsplit.h"

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-nullptr): this is C */

/* Borrows the rows of a sparsegraph for cellsplit_graph_init. The weights in `w` are left out. */
static inline cellsplit_graph_view cellsplit_sparsegraph_view(const sparsegraph* sg, int directed) {
  const cellsplit_graph_view view = {sizeof view, sg->nv, directed, sg->v,         sg->d,
                                     sg->e,       NULL,   NULL,     CELLSPLIT_HOST};
  return view;
}

/* Carries our refiner through a search. nauty hands its refiner the graph but no user pointer, so the
 * search has to run on `graph`, which borrows the rows of the caller's. */
typedef struct cellsplit_nauty {
  sparsegraph graph;
  cellsplit_hook* hook;
  cellsplit_status status; /* of the first failure */
} cellsplit_nauty;

/* Loads a graph for searches with these options. `context` and `watch` may be NULL. */
static inline cellsplit_status cellsplit_nauty_begin(cellsplit_nauty* self, cellsplit_context* context,
                                                     const sparsegraph* sg, const optionblk* options,
                                                     const cellsplit_watch* watch) {
  const cellsplit_graph_view view = cellsplit_sparsegraph_view(sg, options->digraph);
  cellsplit_context* own_context = NULL;
  self->graph = *sg;
  self->hook = NULL;
  self->status = context != NULL ? CELLSPLIT_OK : cellsplit_context_init(&own_context, NULL);
  if (self->status == CELLSPLIT_OK)
    self->status = cellsplit_hook_init(&self->hook, context != NULL ? context : own_context, &view, watch);
  cellsplit_context_free(&own_context);
  return self->status;
}

/* The value for options.userrefproc. `g` must be the `graph` of a cellsplit_nauty. */
static inline void cellsplit_nauty_refine(graph* g, int* lab, int* ptn, int level, int* numcells, int* count,
                                          set* active, int* code, int m, int n) {
  cellsplit_nauty* self = (cellsplit_nauty*)g;
  const int had_failed = self->status != CELLSPLIT_OK;
  (void)count;
  if (!had_failed) {
    const int first = nextelement(active, m, -1);
    const int only = first >= 0 && nextelement(active, m, first) < 0 ? first : -1;
    self->status = cellsplit_hook_refine(self->hook, lab, ptn, level, only, numcells, code);
    if (self->status == CELLSPLIT_OK) return;
  }

  /* A refiner cannot stop nauty, so after a failure every node becomes a leaf. Its code is below all earlier
   * ones, so nauty drops it, and does not take it for an automorphism. */
  for (int i = 0; i < n; ++i) ptn[i] = ptn[i] > level ? level : ptn[i];
  *numcells = n;
  *code = had_failed ? 0 : 1;
}

/* Frees what cellsplit_nauty_begin took. Unless this returns CELLSPLIT_OK, nauty's results mean nothing. */
static inline cellsplit_status cellsplit_nauty_end(cellsplit_nauty* self) {
  cellsplit_hook_free(&self->hook);
  return self->status;
}

/* sparsenauty() with our refiner. `context` may be NULL, but a program with many graphs should reuse one.
 * A failure also sets stats->errstatus to NAUABORTED. */
static inline cellsplit_status cellsplit_sparsenauty(cellsplit_context* context, const sparsegraph* sg,
                                                     int* lab, int* ptn, int* orbits,
                                                     const optionblk* options, statsblk* stats,
                                                     sparsegraph* canonical) {
  cellsplit_nauty search;
  optionblk hooked = *options;
  hooked.userrefproc = cellsplit_nauty_refine;
  if (cellsplit_nauty_begin(&search, context, sg, options, NULL) == CELLSPLIT_OK)
    sparsenauty(&search.graph, lab, ptn, orbits, &hooked, stats, canonical);
  if (search.status != CELLSPLIT_OK) stats->errstatus = NAUABORTED;
  return cellsplit_nauty_end(&search);
}

/* NOLINTEND(modernize-use-nullptr) */
#ifdef __cplusplus
}
#endif
#endif
