#include "graph/batch.hpp"

#include <algorithm>
#include <climits>
#include <vector>

#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

template <class Body>
void naming_the_graph(size_t index, const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    fail(error.status(), "graph ", index, " of the batch: ", error.what());
  }
}

struct Placement {
  size_t first_vertex = 0;
  size_t first_arc = 0;
};

void append(const GraphView& part, Placement at, ViewCopy& all) {
  size_t arc = at.first_arc;
  for (int v = 0; v < part.vertices; ++v) {
    const int degree = checked_degree(part, v);
    all.starts[at.first_vertex + v] = arc;
    if (!all.colors.empty()) all.colors[at.first_vertex + v] = part.colors != nullptr ? part.colors[v] : 0;
    for (size_t from = part.starts[v], end = from + degree; from < end; ++from, ++arc) {
      all.neighbors[arc] = checked_neighbor(part, v, from) + static_cast<int>(at.first_vertex);
      if (!all.labels.empty()) all.labels[arc] = part.labels != nullptr ? part.labels[from] : 0;
    }
  }
}

ViewCopy side_by_side(Context& context, std::span<const TaggedView> parts) {
  std::vector<ViewCopy> downloads;
  std::vector<GraphView> views;
  std::vector<Placement> placements(1);
  for (size_t i = 0; i < parts.size(); ++i) {
    naming_the_graph(i, [&] {
      require_arrays(context, parts[i]);
      const bool on_device = parts[i].memory == Memory::device;
      const GraphView& view = views.emplace_back(
          on_device ? downloads.emplace_back(download_view(context, parts[i].view)).view : parts[i].view);
      if (view.directed != views[0].directed)
        fail(Status::invalid_graph, "a batch is all directed or all undirected");
      Placement next = placements.back();
      next.first_vertex += view.vertices;
      for (int v = 0; v < view.vertices; ++v) next.first_arc += checked_degree(view, v);
      placements.push_back(next);
    });
  }
  const auto [vertices, arcs] = placements.back();
  if (vertices > INT_MAX)
    fail(Status::limit_exceeded, "the batch has ", vertices, " vertices; the limit is ", INT_MAX);

  Host& host = context.host();
  ViewCopy all;
  all.starts.reset(host, vertices + 1);
  all.starts[vertices] = arcs;
  all.neighbors.reset(host, arcs);
  if (std::ranges::any_of(views, [](const GraphView& view) { return view.labels != nullptr; }))
    all.labels.reset(host, arcs);
  if (std::ranges::any_of(views, [](const GraphView& view) { return view.colors != nullptr; }))
    all.colors.reset(host, vertices);
  parallel_for(host, views.size(), row_grain((vertices + arcs) / (views.size() + 1)),
               [&](size_t i) { naming_the_graph(i, [&] { append(views[i], placements[i], all); }); });
  all.seal(static_cast<int>(vertices), !views.empty() && views[0].directed);
  return all;
}

}  // namespace

Graph disjoint_union(const std::shared_ptr<Context>& context, std::span<const TaggedView> parts) {
  const ViewCopy all = side_by_side(*context, parts);
  try {
    return {context, {all.view}};
  } catch (const Error& error) {
    // The message has the union's vertex numbers. Find the part that fails alone.
    for (size_t i = 0; error.status() == Status::invalid_graph && i < parts.size(); ++i) {
      naming_the_graph(i, [&] { const Graph alone(context, parts[i]); });
    }
    throw;
  }
}

}  // namespace cellsplit
