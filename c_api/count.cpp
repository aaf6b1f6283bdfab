#include "cellsplit/count.h"

#include "count/count.hpp"
#include "count/tiny_cell.hpp"
#include "handles.hpp"

using namespace cellsplit;

namespace {

static_assert(sizeof(cellsplit_cell) == sizeof(LabRange) &&
              sizeof(cellsplit_vertex_count) == sizeof(VertexCount));

[[gnu::always_inline]] inline CountJob read_job(const int* lab, const cellsplit_cell* cells, int cell_count,
                                                const cellsplit_count_options& options) {
  if (cell_count < 0) fail(Status::invalid_argument, "cell_count is ", cell_count);
  if (cell_count > 0) required(cells, "cells");
  return {.lab = lab,
          .lab_memory = read_memory(options.lab_memory),
          .cells = {reinterpret_cast<const LabRange*>(cells), static_cast<size_t>(cell_count)},
          .method = read_enum(options.method, CountMethod::tiled, "method")};
}

}  // namespace

cellsplit_status cellsplit_count_neighbors(cellsplit_graph* graph, const int* lab, int ind0, int ind2,
                                           int* counts) {
  const cellsplit_cell cell = {ind0, ind2};
  return cellsplit_count_dense(graph, lab, &cell, 1, counts, nullptr);
}

cellsplit_status cellsplit_count_dense(cellsplit_graph* graph, const int* lab, const cellsplit_cell* cells,
                                       int cell_count, int* counts, const cellsplit_count_options* options) {
  return guarded([&] {
    Graph& self = enter(graph);
    const auto given = read_struct(options, "options");
    const CountJob job = read_job(lab, cells, cell_count, given);
    const DenseCounts out{reinterpret_cast<unsigned*>(counts), read_memory(given.result_memory),
                          given.accumulate != 0};
    if (!try_count_tiny(self, job, out)) count_dense(self, job, out);
  });
}

cellsplit_status cellsplit_count_sparse(cellsplit_graph* graph, const int* lab, const cellsplit_cell* cells,
                                        int cell_count, cellsplit_vertex_count* entries, size_t capacity,
                                        size_t* ends, const cellsplit_count_options* options) {
  return guarded([&] {
    Graph& self = enter(graph);
    const auto given = read_struct(options, "options");
    if (given.accumulate != 0)
      fail(Status::invalid_argument, "options.accumulate is set, but lists cannot accumulate");
    const CountJob job = read_job(lab, cells, cell_count, given);
    if (cell_count > 0) required(ends, "ends");
    const CountLists out{reinterpret_cast<VertexCount*>(entries), read_memory(given.result_memory), capacity,
                         ends};
    if (!try_list_tiny(self, job, out)) count_sparse(self, job, out);
  });
}
