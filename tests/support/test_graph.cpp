#include "support/test_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "support/random.hpp"

namespace cellsplit::test {
namespace {

TestGraph from_rows(int vertices, bool directed, const std::vector<Edge>& arcs,
                    std::vector<uint64_t> colors) {
  TestGraph graph{.vertices = vertices, .directed = directed, .colors = std::move(colors)};
  graph.degrees.resize(vertices);
  for (const Edge& arc : arcs) ++graph.degrees[arc.from];
  for (const int degree : graph.degrees) graph.starts.push_back(graph.starts.back() + degree);

  graph.neighbors.resize(arcs.size());
  if (std::ranges::any_of(arcs, [](const Edge& arc) { return arc.label != 0; }))
    graph.labels.resize(arcs.size());
  std::vector<size_t> next = graph.starts;
  for (const Edge& arc : arcs) {
    const size_t place = next[arc.from]++;
    graph.neighbors[place] = arc.to;
    if (!graph.labels.empty()) graph.labels[place] = arc.label;
  }
  return graph;
}

std::vector<Edge> arcs_of(const cellsplit_graph_view& view) {
  std::vector<Edge> arcs;
  for (int v = 0; v < view.vertices; ++v) {
    const size_t end = view.degrees != nullptr ? view.starts[v] + view.degrees[v] : view.starts[v + 1];
    for (size_t i = view.starts[v]; i < end; ++i) {
      arcs.push_back({v, view.neighbors[i], view.labels != nullptr ? view.labels[i] : 0});
    }
  }
  return arcs;
}

}  // namespace

size_t TestGraph::arc_count() const { return std::accumulate(degrees.begin(), degrees.end(), size_t{0}); }

std::vector<Edge> TestGraph::arcs() const { return arcs_of(view()); }

cellsplit_graph_view TestGraph::view() const {
  return {.size = sizeof(cellsplit_graph_view),
          .vertices = vertices,
          .directed = directed ? 1 : 0,
          .starts = starts.data(),
          .degrees = degrees.data(),
          .neighbors = neighbors.data(),
          .labels = labels.empty() ? nullptr : labels.data(),
          .colors = colors.empty() ? nullptr : colors.data()};
}

cellsplit_graph_view TestGraph::csr_view() const {
  cellsplit_graph_view csr = view();
  csr.degrees = nullptr;
  return csr;
}

TestGraph from_edges(int vertices, const std::vector<Edge>& edges, std::vector<uint64_t> colors) {
  std::vector<Edge> arcs;
  for (const Edge& edge : edges) {
    arcs.push_back(edge);
    if (edge.from != edge.to) arcs.push_back({edge.to, edge.from, edge.label});
  }
  return from_rows(vertices, false, arcs, std::move(colors));
}

TestGraph from_arcs(int vertices, const std::vector<Edge>& arcs, std::vector<uint64_t> colors) {
  return from_rows(vertices, true, arcs, std::move(colors));
}

TestGraph from_view(const cellsplit_graph_view& view) {
  std::vector<uint64_t> colors;
  if (view.colors != nullptr) colors.assign(view.colors, view.colors + view.vertices);
  return from_rows(view.vertices, view.directed != 0, arcs_of(view), std::move(colors));
}

TestGraph relabeled(const TestGraph& graph, const std::vector<int>& new_name) {
  std::vector<Edge> arcs = graph.arcs();
  for (Edge& arc : arcs) arc = {new_name[arc.from], new_name[arc.to], arc.label};
  std::vector<uint64_t> colors(graph.colors.size());
  for (size_t v = 0; v < colors.size(); ++v) colors[new_name[v]] = graph.colors[v];
  return from_rows(graph.vertices, graph.directed, arcs, std::move(colors));
}

TestGraph scattered(const TestGraph& graph, uint64_t seed) {
  constexpr int kInvalidNeighbor = -12345;
  Random random(seed);
  TestGraph result = graph;
  result.neighbors.clear();
  result.labels.clear();
  const auto append = [&](int neighbor, uint64_t label) {
    result.neighbors.push_back(neighbor);
    if (!graph.labels.empty()) result.labels.push_back(label);
  };
  for (const int v : random.permutation(graph.vertices)) {
    for (int gap = random.below(4); gap > 0; --gap) append(kInvalidNeighbor, random.next());
    result.starts[v] = result.neighbors.size();
    for (const int i : random.permutation(graph.degrees[v])) {
      const size_t place = graph.starts[v] + i;
      append(graph.neighbors[place], graph.labels.empty() ? 0 : graph.labels[place]);
    }
  }
  return result;
}

TestGraph disjoint_union(const std::vector<TestGraph>& graphs) {
  int vertices = 0;
  bool directed = false;
  bool colored = false;
  std::vector<Edge> arcs;
  std::vector<uint64_t> colors;
  for (const TestGraph& graph : graphs) {
    for (const Edge& arc : graph.arcs()) arcs.push_back({vertices + arc.from, vertices + arc.to, arc.label});
    for (int v = 0; v < graph.vertices; ++v) colors.push_back(graph.color(v));
    vertices += graph.vertices;
    directed |= graph.directed;
    colored |= !graph.colors.empty();
  }
  if (!colored) colors.clear();
  return from_rows(vertices, directed, arcs, std::move(colors));
}

}  // namespace cellsplit::test
