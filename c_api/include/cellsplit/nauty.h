/* For programs that use nauty. This header needs nauty's on the include path. */
#ifndef CELLSPLIT_NAUTY_H
#define CELLSPLIT_NAUTY_H

#include <nausparse.h>

#include "../cellsplit.h"

/* Borrows the rows of a sparsegraph for cellsplit_graph_init. The weights in `w` are left out. */
static inline cellsplit_graph_view cellsplit_sparsegraph_view(const sparsegraph* graph, int directed) {
  const cellsplit_graph_view view = {sizeof view, graph->nv, directed, graph->v,      graph->d,
                                     graph->e,    NULL,      NULL,     CELLSPLIT_HOST};
  return view;
}

#endif
