#include "cellsplit/canon.h"

#include <algorithm>

#include "canon/form.hpp"
#include "canon/isomorphism.hpp"
#include "canon/labeling.hpp"
#include "cpu/small_canon.hpp"
#include "handles.hpp"

using namespace cellsplit;

struct cellsplit_canon {
  std::shared_ptr<Context> context;
  Labeling labeling;
  std::array<int, kMostSmallVertices> small_lab{};
  Form form;
  cellsplit_graph_view view{};  // of the form; its size is 0 while there is none
};

namespace {

cellsplit_canon& enter(cellsplit_canon* canon, cellsplit_form* form) {
  required(canon, "the canon handle").context->begin_call();
  check_struct_size(required(form, "form").size, "form");
  return *canon;
}

void publish(cellsplit_canon& canon, const int* lab, cellsplit_form* out) {
  const Form& form = canon.form;
  canon.view = {.size = sizeof canon.view,
                .vertices = static_cast<int>(form.arcs.offsets.size() - 1),
                .directed = form.directed ? 1 : 0,
                .starts = form.arcs.offsets.data(),
                .neighbors = form.arcs.targets.data(),
                .labels = form.arcs.labels.empty() ? nullptr : form.arcs.labels.data(),
                .colors = form.colors.empty() ? nullptr : form.colors.data()};
  write_struct(out, {.lab = lab, .graph = &canon.view}, "form");
}

// Small simple graphs have a search of their own, with other forms. So every entry point must try this first.
bool canonize_if_small(cellsplit_canon& canon, const GraphView& view, const Watch& watch,
                       cellsplit_form* out) {
  const std::optional<SmallGraph> small = as_small_graph(view);
  if (!small) return false;
  const SmallGraph canonical = canonize_small_graph(*small, canon.small_lab.data());
  watch.poll("searching", 1);
  canon.form.assign(canon.context->host(), canonical, view.directed);
  publish(canon, canon.small_lab.data(), out);
  return true;
}

GraphView listed_view(Graph& graph) {
  const ListedRows& listed = graph.listed();
  return {.vertices = graph.vertices(),
          .directed = graph.directed(),
          .starts = listed.offsets.data(),
          .neighbors = listed.targets.data(),
          .labels = listed.labels.empty() ? nullptr : listed.labels.data(),
          .colors = graph.colors()};
}

void canonize(cellsplit_canon& canon, Graph& graph, const Watch& watch, cellsplit_form* out) {
  if (graph.vertices() <= kMostSmallVertices && canonize_if_small(canon, listed_view(graph), watch, out))
    return;
  canon.labeling.refine(graph, watch);
  canon.labeling.finish(graph, watch);
  canon.form.assign(graph, canon.labeling.lab());
  publish(canon, canon.labeling.lab().data(), out);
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
    self.view = {};
    canonize(self, given, read_watch(watch), form);
  });
}

cellsplit_status cellsplit_canonize_view(cellsplit_canon* canon, const cellsplit_graph_view* view,
                                         const cellsplit_watch* watch, cellsplit_form* form) {
  return guarded([&] {
    cellsplit_canon& self = enter(canon, form);
    const Watch limits = read_watch(watch);
    const TaggedView tagged = read_view(view);
    self.view = {};
    if (tagged.memory == Memory::host && tagged.view.vertices <= kMostSmallVertices) {
      require_arrays(*self.context, tagged);
      if (canonize_if_small(self, tagged.view, limits, form)) return;
    }
    Graph graph(self.context, tagged);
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
    Graph& from = enter(&required(first, "the first graph"));
    Graph& to = enter(&required(second, "the second graph"));
    int& verdict = required(isomorphic, "isomorphic");
    if (mapping != nullptr) from.context().require_array(mapping, from.vertices(), Memory::host, "mapping");
    const auto found = find_isomorphism(from, to, read_watch(watch));
    verdict = found ? 1 : 0;
    if (found && mapping != nullptr) std::ranges::copy(*found, mapping);
  });
}
