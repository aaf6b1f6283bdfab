#include "cellsplit/refine.h"

#include <vector>

#include "graph/batch.hpp"
#include "handles.hpp"
#include "refine/refine.hpp"

using namespace cellsplit;

namespace {

void refine_and_report(Graph& graph, int* lab, int* ptn, const cellsplit_refine_options& options,
                       const Watch& watch, cellsplit_refine_stats* stats) {
  RefineRequest request{.memory = read_memory(options.memory),
                        .from_colors = options.from_colors != 0,
                        .lab = lab,
                        .ptn = ptn,
                        .cells = options.cells,
                        .colors = options.colors,
                        .history = options.history,
                        .want_hash = options.want_hash != 0,
                        .watch = watch};
  if (options.max_rounds < 0)
    fail(Status::invalid_argument, "options.max_rounds is negative: ", options.max_rounds);
  if (options.limit_rounds != 0) {
    request.max_rounds = options.max_rounds;
  } else if (options.max_rounds != 0 || options.history != nullptr) {
    fail(Status::invalid_argument, "options.max_rounds and options.history need options.limit_rounds");
  }

  const size_t n = graph.vertices();
  const auto require = [&](const auto* array, bool optional, size_t count, const char* name) {
    if (array != nullptr || !optional) graph.context().require_array(array, count, request.memory, name);
  };
  require(lab, request.from_colors, n, "lab");
  require(ptn, request.from_colors, n, "ptn");
  require(options.cells, true, n, "options.cells");
  require(options.colors, true, n, "options.colors");
  require(options.history, true, n * (size_t{1} + options.max_rounds), "options.history");
  if (lab == ptn && lab != nullptr && n > 0) fail(Status::invalid_argument, "lab and ptn are the same array");
  if (stats != nullptr) check_struct_size(stats->size, "stats");

  const RefineResult result = refine(graph, request);
  if (stats == nullptr) return;
  write_struct(stats,
               {.cells = result.cells,
                .rounds = result.rounds,
                .device_rounds = result.device_rounds,
                .collisions = result.collisions,
                .hash = request.want_hash ? make_hash(kRefinementHashTag, result.hash.high, result.hash.low)
                                          : cellsplit_hash{}},
               "stats");
}

}  // namespace

cellsplit_status cellsplit_refine(cellsplit_graph* graph, int* lab, int* ptn,
                                  const cellsplit_refine_options* options, cellsplit_refine_stats* stats) {
  return guarded([&] {
    const auto given = read_struct(options, "options");
    refine_and_report(enter(graph), lab, ptn, given, read_watch(given.watch), stats);
  });
}

cellsplit_status cellsplit_refine_batch(cellsplit_context* context, const cellsplit_graph_view* views,
                                        size_t count, int* cells, const cellsplit_refine_options* options,
                                        cellsplit_refine_stats* stats) {
  return guarded([&] {
    const auto& owner = enter(context);
    auto given = read_struct(options, "options");
    given.from_colors = 1;
    given.cells = cells;
    const Watch watch = read_watch(given.watch);

    // The caller's header may be older than ours, so the views' own size gives their stride.
    std::vector<TaggedView> parts;
    const auto* next = reinterpret_cast<const char*>(views);
    for (size_t i = 0; i < count; ++i, next += views->size)
      parts.push_back(read_view(reinterpret_cast<const cellsplit_graph_view*>(next)));
    Graph all = disjoint_union(owner, parts);
    owner->require_array(cells, all.vertices(), read_memory(given.memory), "cells");
    refine_and_report(all, nullptr, nullptr, given, watch, stats);
  });
}

cellsplit_status cellsplit_is_equitable(cellsplit_graph* graph, const int* lab, const int* ptn,
                                        cellsplit_memory memory, int* equitable) {
  return guarded([&] {
    Graph& self = enter(graph);
    int& answer = required(equitable, "equitable");
    const PartitionInput partition{lab, ptn, read_memory(memory)};
    self.context().require_array(lab, self.vertices(), partition.memory, "lab");
    self.context().require_array(ptn, self.vertices(), partition.memory, "ptn");
    answer = is_equitable(self, partition) ? 1 : 0;
  });
}
