#include "cellsplit/canon.h"

#include <algorithm>

#include "canon/form.hpp"
#include "canon/isomorphism.hpp"
#include "canon/labeling.hpp"
#include "handles.hpp"

using namespace cellsplit;

struct cellsplit_canon {
  std::shared_ptr<Context> context;
  Labeling labeling;
  Form form;
  cellsplit_graph_view view{};  // of the form; its size is 0 while there is none
};

namespace {

cellsplit_canon& enter(cellsplit_canon* canon, cellsplit_form* form) {
  required(canon, "the canon handle").context->begin_call();
  check_struct_size(required(form, "form").size, "form");
  return *canon;
}

void canonize(cellsplit_canon& canon, Graph& graph, const Watch& watch, cellsplit_form* out) {
  canon.view = {};
  canon.labeling.refine(graph, watch);
  canon.labeling.finish(graph, watch);
  Form& form = canon.form;
  form.assign(graph, canon.labeling.lab());
  canon.view = {.size = sizeof canon.view,
                .vertices = graph.vertices(),
                .directed = form.directed ? 1 : 0,
                .starts = form.arcs.offsets.data(),
                .neighbors = form.arcs.targets.data(),
                .labels = form.arcs.labels.empty() ? nullptr : form.arcs.labels.data(),
                .colors = form.colors.empty() ? nullptr : form.colors.data()};
  write_struct(out, {.lab = canon.labeling.lab().data(), .graph = &canon.view}, "form");
}

}  // namespace

cellsplit_status cellsplit_canon_init(cellsplit_canon** out, cellsplit_context* context) {
  return init_handle(out, [&] { return cellsplit_canon{enter(context)}; });
}

void cellsplit_canon_free(cellsplit_canon** canon) { free_handle(canon); }

cellsplit_status cellsplit_canonize(cellsplit_canon* canon, cellsplit_graph* graph,
                                    const cellsplit_watch* watch, cellsplit_form* form) {
  return guarded([&] {
    cellsplit_canon& self = enter(canon, form);
    Graph& given = enter(graph);
    if (given.shared_context() != self.context)
      fail(Status::invalid_argument, "the graph belongs to another context");
    canonize(self, given, read_watch(watch), form);
  });
}

cellsplit_status cellsplit_canonize_view(cellsplit_canon* canon, const cellsplit_graph_view* view,
                                         const cellsplit_watch* watch, cellsplit_form* form) {
  return guarded([&] {
    cellsplit_canon& self = enter(canon, form);
    const Watch limits = read_watch(watch);
    Graph graph(self.context, read_view(view));
    canonize(self, graph, limits, form);
  });
}

cellsplit_status cellsplit_canon_hash(cellsplit_canon* canon, cellsplit_hash* hash) {
  return guarded([&] {
    if (required(canon, "the canon handle").view.size == 0)
      fail(Status::invalid_argument, "the canon handle holds no form");
    const Hash128 value = canon->form.hash(canon->context->host());
    required(hash, "hash") = make_hash(kFormTag, value.high, value.low);
  });
}

cellsplit_status cellsplit_isomorphism(cellsplit_graph* first, cellsplit_graph* second,
                                       const cellsplit_watch* watch, int* isomorphic, int* mapping) {
  return guarded([&] {
    Graph& from = enter(first);
    Graph& to = enter(second);
    int& verdict = required(isomorphic, "isomorphic");
    if (mapping != nullptr) from.context().require_array(mapping, from.vertices(), Memory::host, "mapping");
    const auto found = find_isomorphism(from, to, read_watch(watch));
    verdict = found ? 1 : 0;
    if (found && mapping != nullptr) std::ranges::copy(*found, mapping);
  });
}
