#include "cellsplit/count.h"

#include "count/count.hpp"
#include "count/tiny_cell.hpp"
#include "handles.hpp"

using namespace cellsplit;

namespace {

static_assert(sizeof(cellsplit_cell) == sizeof(LabRange) &&
              sizeof(cellsplit_vertex_count) == sizeof(VertexCount));

const LabRange* ranges(const cellsplit_cell* cells) { return reinterpret_cast<const LabRange*>(cells); }

CountJob read_job(const int* lab, const cellsplit_cell* cells, int cell_count,
                  const cellsplit_count_options& options) {
  if (cell_count < 0) fail(Status::invalid_argument, "cell_count is ", cell_count);
  if (cell_count > 0) required(cells, "cells");
  return {.lab = lab,
          .lab_memory = read_memory(options.lab_memory),
          .cells = {ranges(cells), static_cast<size_t>(cell_count)},
          .method = read_enum(options.method, CountMethod::tiled, "method")};
}

// Whether the options are the defaults, apart from `accumulate`, which has this value.
bool options_are_plain(const cellsplit_count_options* options, int accumulate) {
  if (options == nullptr) return accumulate == 0;
  return options->size == sizeof *options && options->accumulate == accumulate &&
         options->lab_memory == CELLSPLIT_HOST && options->result_memory == CELLSPLIT_HOST &&
         options->method == CELLSPLIT_COUNT_AUTO;
}

[[gnu::noinline]] cellsplit_status any_dense(cellsplit_graph* graph, const int* lab,
                                             const cellsplit_cell* cells, int cell_count, int* counts,
                                             const cellsplit_count_options* options) noexcept {
  return guarded([&] {
    Graph& self = enter(graph);
    const auto given = read_struct(options, "options");
    count_dense(
        self, read_job(lab, cells, cell_count, given),
        {reinterpret_cast<unsigned*>(counts), read_memory(given.result_memory), given.accumulate != 0});
  });
}

// Out of line, so that the call for a single vertex need not save the registers that this takes.
[[gnu::noinline]] cellsplit_status add_one_cell(cellsplit_graph* graph, const int* lab,
                                                const cellsplit_cell* cell, int* counts) noexcept {
  static constexpr cellsplit_count_options kAccumulate = {.size = sizeof kAccumulate, .accumulate = 1};
  if (!is_tiny(*graph->graph, lab, *ranges(cell), counts))
    return any_dense(graph, lab, cell, 1, counts, &kAccumulate);
  add_tiny(*graph->graph, lab, *ranges(cell), reinterpret_cast<unsigned*>(counts));
  return CELLSPLIT_OK;
}

[[gnu::noinline]] cellsplit_status any_sparse(cellsplit_graph* graph, const int* lab,
                                              const cellsplit_cell* cells, int cell_count,
                                              cellsplit_vertex_count* entries, size_t capacity, size_t* ends,
                                              const cellsplit_count_options* options) noexcept {
  return guarded([&] {
    Graph& self = enter(graph);
    const auto given = read_struct(options, "options");
    if (given.accumulate != 0)
      fail(Status::invalid_argument, "options.accumulate is set, but lists cannot accumulate");
    if (cell_count > 0) required(ends, "ends");
    count_sparse(self, read_job(lab, cells, cell_count, given),
                 {reinterpret_cast<VertexCount*>(entries), read_memory(given.result_memory), capacity, ends});
  });
}

}  // namespace

cellsplit_status cellsplit_count_neighbors(cellsplit_graph* graph, const int* lab, int ind0, int ind2,
                                           int* counts) {
  if (graph != nullptr && is_tiny(enter(graph), lab, {ind0, ind2}, counts)) {
    std::fill_n(counts, graph->graph->vertices(), 0);
    add_tiny(*graph->graph, lab, {ind0, ind2}, reinterpret_cast<unsigned*>(counts));
    return CELLSPLIT_OK;
  }
  const cellsplit_cell cell = {ind0, ind2};
  return any_dense(graph, lab, &cell, 1, counts, nullptr);
}

cellsplit_status cellsplit_count_dense(cellsplit_graph* graph, const int* lab, const cellsplit_cell* cells,
                                       int cell_count, int* counts, const cellsplit_count_options* options) {
  if (graph == nullptr || cell_count != 1 || cells == nullptr || !options_are_plain(options, 1)) {
    return any_dense(graph, lab, cells, cell_count, counts, options);
  }
  Graph& self = enter(graph);
  if (!is_tiny<1>(self, lab, *ranges(cells), counts)) return add_one_cell(graph, lab, cells, counts);
  add_row(row_of(self.listed().rows, lab[cells->begin]), reinterpret_cast<unsigned*>(counts));
  return CELLSPLIT_OK;
}

cellsplit_status cellsplit_count_sparse(cellsplit_graph* graph, const int* lab, const cellsplit_cell* cells,
                                        int cell_count, cellsplit_vertex_count* entries, size_t capacity,
                                        size_t* ends, const cellsplit_count_options* options) {
  if (graph != nullptr && cell_count == 1 && cells != nullptr && ends != nullptr &&
      options_are_plain(options, 0) && is_tiny(enter(graph), lab, *ranges(cells), entries) &&
      try_list_tiny(*graph->graph, lab, *ranges(cells),
                    {reinterpret_cast<VertexCount*>(entries), Memory::host, capacity, ends})) [[likely]] {
    return CELLSPLIT_OK;
  }
  return any_sparse(graph, lab, cells, cell_count, entries, capacity, ends, options);
}
