#include "cellsplit/search.h"

#include "handles.hpp"
#include "search/hook.hpp"
#include "search/search_partition.hpp"

using namespace cellsplit;

struct cellsplit_partition {
  SearchPartition partition;
};

struct cellsplit_hook {
  Hook hook;
};

namespace {

SearchPartition& enter(cellsplit_partition* handle) {
  required(handle, "the partition").partition.context().begin_call();
  return handle->partition;
}

void describe(const SearchPartition& partition, cellsplit_partition_view* view) {
  const SplitterRefiner& refiner = partition.refiner();
  write_struct(view,
               {.depth = partition.depth(),
                .cells = refiner.cell_count(),
                .code = partition.code(),
                .lab = refiner.lab(),
                .places = refiner.places(),
                .cell_of = refiner.cell_of(),
                .cell_sizes = refiner.cell_sizes()},
               "view");
}

void require_partition(Context& context, int vertices, const int* lab, const int* ptn) {
  context.require_array(lab, vertices, Memory::host, "lab");
  context.require_array(ptn, vertices, Memory::host, "ptn");
}

}  // namespace

cellsplit_status cellsplit_partition_init(cellsplit_partition** out, cellsplit_graph* graph,
                                          const cellsplit_partition_options* options) {
  return init_handle(out, [&] {
    Graph& self = enter(graph);
    const auto given = read_struct(options, "options");
    if (given.lab != nullptr || given.ptn != nullptr)
      require_partition(self.context(), self.vertices(), given.lab, given.ptn);
    return cellsplit_partition{{graph->graph, given.lab, given.ptn, read_watch(given.watch)}};
  });
}

void cellsplit_partition_free(cellsplit_partition** partition) { free_handle(partition); }

cellsplit_status cellsplit_partition_get(const cellsplit_partition* partition,
                                         cellsplit_partition_view* view) {
  return guarded([&] { describe(required(partition, "the partition").partition, view); });
}

cellsplit_status cellsplit_partition_individualize(cellsplit_partition* partition, int vertex,
                                                   cellsplit_partition_view* view) {
  return guarded([&] {
    if (view != nullptr) check_struct_size(view->size, "view");
    SearchPartition& self = enter(partition);
    self.individualize(vertex);
    if (view != nullptr) describe(self, view);
  });
}

cellsplit_status cellsplit_partition_backtrack(cellsplit_partition* partition, int depth) {
  return guarded([&] { enter(partition).backtrack(depth); });
}

cellsplit_status cellsplit_hook_init(cellsplit_hook** out, cellsplit_context* context,
                                     const cellsplit_graph_view* view, const cellsplit_watch* watch) {
  return init_handle(out,
                     [&] { return cellsplit_hook{{enter(context), read_view(view), read_watch(watch)}}; });
}

void cellsplit_hook_free(cellsplit_hook** hook) { free_handle(hook); }

cellsplit_status cellsplit_hook_refine(cellsplit_hook* hook, int* lab, int* ptn, int level, int active,
                                       int* cells, int* code) {
  return guarded([&] {
    Hook& self = required(hook, "the hook").hook;
    self.context().begin_call();
    require_partition(self.context(), self.vertices(), lab, ptn);
    required(code, "code");
    const Hook::Outcome outcome = self.refine({lab, ptn, level, active, required(cells, "cells")});
    *cells = outcome.cells;
    *code = outcome.code;
  });
}
