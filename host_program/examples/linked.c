/* Refines a sparsegraph as nauty does, cell by cell, with the neighbor counts from libcellsplit.
 * (cellsplit_refine does all of this in one call, and much faster.)
 *
 *     cc linked.c -lcellsplit $(pkg-config --cflags --libs nauty)
 */
#include <cellsplit/nauty.h>
#include <gtools.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 7 };

static void check(cellsplit_status status) {
  if (status == CELLSPLIT_OK) return;
  fprintf(stderr, "%s\n", cellsplit_last_error());
  exit(EXIT_FAILURE);
}

/* Sorts each cell by count, and cuts it where the count changes. Returns whether it made a cut. */
static int split_cells(int* lab, int* ptn, const int* counts) {
  int has_cut = 0;
  for (int i = 1; i < N; ++i) {
    const int v = lab[i];
    int place = i;
    for (; place > 0 && ptn[place - 1] != 0 && counts[lab[place - 1]] > counts[v]; --place)
      lab[place] = lab[place - 1];
    lab[place] = v;
  }
  for (int i = 0; i + 1 < N; ++i) {
    if (ptn[i] != 0 && counts[lab[i]] != counts[lab[i + 1]]) {
      ptn[i] = 0;
      has_cut = 1;
    }
  }
  return has_cut;
}

int main(void) {
  char path[] = "FhCGG"; /* 0-1-2-3-4-5-6, in graph6 */
  int loops = 0;
  SG_DECL(sg);
  stringtosparsegraph(path, &sg, &loops);

  /* The library takes its copy of the graph once. */
  cellsplit_context* context = NULL;
  cellsplit_graph* graph = NULL;
  const cellsplit_graph_view view = cellsplit_sparsegraph_view(&sg, 0);
  check(cellsplit_context_init(&context, NULL));
  check(cellsplit_graph_init(&graph, context, &view));
  SG_FREE(sg);

  /* Split by each cell in turn, and start over after a cut. */
  int lab[N] = {0, 1, 2, 3, 4, 5, 6};
  int ptn[N] = {1, 1, 1, 1, 1, 1, 0};
  int counts[N];
  for (int ind0 = 0; ind0 < N;) {
    int ind2 = ind0 + 1;
    while (ptn[ind2 - 1] != 0) ++ind2;
    check(cellsplit_count_neighbors(graph, lab, ind0, ind2, counts));
    ind0 = split_cells(lab, ptn, counts) ? 0 : ind2;
  }

  for (int i = 0; i < N; ++i) printf(ptn[i] != 0 ? "%d " : "%d | ", lab[i]);
  printf("\n");
  cellsplit_graph_free(&graph);
  cellsplit_context_free(&context);
  return EXIT_SUCCESS;
}
