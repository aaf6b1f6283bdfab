#include "support/canonical.hpp"

#include <ostream>

namespace cellsplit::test {
namespace {

int vertices_of(const cellsplit_graph* graph) {
  auto info = sized<cellsplit_graph_info>();
  ok(cellsplit_graph_describe(graph, &info));
  return info.vertices;
}

Form copy_of(const cellsplit_form& form, cellsplit_canon* canon) {
  TestGraph graph = from_view(*form.graph);
  // from_view() drops labels that are all 0, which would hide a form that keeps them.
  if (form.graph->labels != nullptr) graph.labels.resize(graph.neighbors.size());
  return {{form.lab, form.lab + graph.vertices}, graph, hash_of(canon)};
}

}  // namespace

Canon make_canon(cellsplit_context* context) {
  Canon canon;
  ok(cellsplit_canon_init(canon.out(), context));
  return canon;
}

bool Form::same_class(const Form& other) const {
  return hash == other.hash && graph.starts == other.graph.starts &&
         graph.neighbors == other.graph.neighbors && graph.labels == other.graph.labels &&
         graph.colors == other.graph.colors;
}

Form form_of(cellsplit_canon* canon, cellsplit_graph* graph, const cellsplit_watch* watch) {
  auto form = sized<cellsplit_form>();
  ok(cellsplit_canonize(canon, graph, watch, &form));
  return copy_of(form, canon);
}

Form form_of(cellsplit_canon* canon, const cellsplit_graph_view& view, const cellsplit_watch* watch) {
  auto form = sized<cellsplit_form>();
  ok(cellsplit_canonize_view(canon, &view, watch, &form));
  return copy_of(form, canon);
}

std::string hash_of(cellsplit_canon* canon) {
  cellsplit_hash hash{};
  ok(cellsplit_canon_hash(canon, &hash));
  return text_of(hash);
}

Symmetries symmetries_of(cellsplit_graph* graph, const cellsplit_watch* watch) {
  Group group;
  ok(cellsplit_group_init(group.out(), graph, watch));
  auto view = sized<cellsplit_group_view>();
  ok(cellsplit_group_get(group, &view));
  const char* order = nullptr;
  ok(cellsplit_group_order(group, &order));

  std::vector<Moves> generators(view.generator_count);
  for (size_t g = 0; g < generators.size(); ++g) {
    for (size_t i = view.generator_starts[g]; i < view.generator_starts[g + 1]; ++i) {
      generators[g].emplace_back(view.points[i], view.images[i]);
    }
  }
  return {
      view.orbit_count, {view.orbits, view.orbits + vertices_of(graph)}, generators, view.log10_order, order};
}

std::optional<std::vector<int>> isomorphism(cellsplit_graph* first, cellsplit_graph* second) {
  std::vector<int> mapping(vertices_of(first), -1);
  int isomorphic = -1;
  ok(cellsplit_isomorphism(first, second, nullptr, &isomorphic, mapping.data()));
  if (isomorphic == 0) return std::nullopt;
  return mapping;
}

std::ostream& operator<<(std::ostream& out, const Form& form) { return out << form.hash; }

std::ostream& operator<<(std::ostream& out, const Symmetries& symmetries) {
  return out << symmetries.orbit_count << " orbits, " << symmetries.generators.size()
             << " generators, order 10^" << symmetries.log10_order;
}

}  // namespace cellsplit::test
