/* Loads libcellsplit as a plugin, and counts the neighbors of two vertices of a sparsegraph.
 *
 *     cc dlopen.c $(pkg-config --cflags --libs nauty) && ./a.out path/to/libcellsplit.so
 */
#include <cellsplit/api.h>
#include <cellsplit/nauty.h>
#include <dlfcn.h>
#include <gtools.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 7 };

static void fail(const char* why) {
  fprintf(stderr, "%s\n", why);
  exit(EXIT_FAILURE);
}

static const cellsplit_api* load(const char* file) {
  void* library = dlopen(file, RTLD_NOW);
  if (library == NULL) fail(dlerror());
  cellsplit_get_api_function get_api = NULL;
  *(void**)&get_api = dlsym(library, "cellsplit_get_api");
  if (get_api == NULL) fail(dlerror());
  const cellsplit_api* api = get_api(CELLSPLIT_API_VERSION);
  if (api == NULL) fail("the library is older than this program");
  return api;
}

int main(int argc, char** argv) {
  const cellsplit_api* api = load(argc > 1 ? argv[1] : "libcellsplit.so");

  char path[] = "FhCGG"; /* 0-1-2-3-4-5-6, in graph6 */
  int loops = 0;
  SG_DECL(sg);
  stringtosparsegraph(path, &sg, &loops);

  cellsplit_context* context = NULL;
  cellsplit_graph* graph = NULL;
  const cellsplit_graph_view view = cellsplit_sparsegraph_view(&sg, 0);
  const int lab[N] = {0, 2, 1, 3, 4, 5, 6};
  int counts[N];
  if (api->context_init(&context, NULL) != CELLSPLIT_OK ||
      api->graph_init(&graph, context, &view) != CELLSPLIT_OK ||
      api->count_neighbors(graph, lab, 0, 2, counts) != CELLSPLIT_OK) {
    fail(api->last_error());
  }

  printf("counts:");
  for (int v = 0; v < N; ++v) printf(" %d", counts[v]);
  printf("\n");
  api->graph_free(&graph);
  api->context_free(&context);
  SG_FREE(sg);
  return EXIT_SUCCESS;
}
