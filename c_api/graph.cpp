#include "cellsplit/graph.h"

#include "handles.hpp"

using namespace cellsplit;

TaggedView cellsplit::read_view(const cellsplit_graph_view* view) {
  const auto given = read_struct(&required(view, "the view"), "view");
  return {{.vertices = given.vertices,
           .directed = given.directed != 0,
           .starts = given.starts,
           .degrees = given.degrees,
           .neighbors = given.neighbors,
           .labels = given.labels,
           .colors = given.colors},
          read_memory(given.memory)};
}

cellsplit_status cellsplit_graph_init(cellsplit_graph** out, cellsplit_context* context,
                                      const cellsplit_graph_view* view) {
  return init_handle(
      out, [&] { return cellsplit_graph{std::make_shared<Graph>(enter(context), read_view(view))}; });
}

void cellsplit_graph_free(cellsplit_graph** graph) { free_handle(graph); }

cellsplit_status cellsplit_graph_describe(const cellsplit_graph* graph, cellsplit_graph_info* info) {
  return guarded([&] {
    const Graph& self = *required(graph, "the graph").graph;
    write_struct(info,
                 {.vertices = self.vertices(),
                  .directed = self.directed() ? 1 : 0,
                  .arcs = self.arcs(),
                  .loops = self.loops()},
                 "info");
  });
}
