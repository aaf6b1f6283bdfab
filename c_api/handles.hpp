// The handles that several features take. Shared ownership lets callers free them in any order.
#pragma once

#include <memory>

#include "cellsplit/graph.h"
#include "context.hpp"
#include "entry.hpp"
#include "graph/graph.hpp"

struct cellsplit_context {
  std::shared_ptr<cellsplit::Context> context;
};

struct cellsplit_graph {
  std::shared_ptr<cellsplit::Graph> graph;
};

namespace cellsplit {

// These begin a call on the handle's context.
inline const std::shared_ptr<Context>& enter(cellsplit_context* handle) {
  required(handle, "the context").context->begin_call();
  return handle->context;
}

inline Graph& enter(cellsplit_graph* handle) {
  required(handle, "the graph").graph->context().begin_call();
  return *handle->graph;
}

TaggedView read_view(const cellsplit_graph_view* view);

}  // namespace cellsplit
