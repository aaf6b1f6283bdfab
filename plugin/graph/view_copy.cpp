#include "graph/view_copy.hpp"

#include <algorithm>
#include <climits>
#include <vector>

#include "common/error.hpp"
#include "cpu/parallel.hpp"
#include "graph/host_rows.hpp"

namespace cellsplit {
namespace {

template <class T>
const T* data_or_null(const HostArray<T>& array) {
  return array.empty() ? nullptr : array.data();
}

template <class T>
void download(Context& context, HostArray<T>& to, const T* from, size_t count, const char* name) {
  if (from == nullptr) return;
  context.require_array(from, count, Memory::device, name);
  to.reset(context.host(), count);
  context.device().to_host({{to.data(), from, count * sizeof(T)}});
}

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

}  // namespace

void require_arrays(Context& context, const TaggedView& tagged) {
  const auto& [view, memory] = tagged;
  if (view.vertices < 0) fail(Status::invalid_graph, "the vertex count ", view.vertices, " is negative");
  const size_t n = view.vertices;
  context.require_array(view.starts, n + (view.degrees == nullptr && n > 0 ? 1 : 0), memory, "view.starts");
  if (view.degrees != nullptr) context.require_array(view.degrees, n, memory, "view.degrees");
  if (view.colors != nullptr) context.require_array(view.colors, n, memory, "view.colors");
  if (memory == Memory::device) return;  // the extent of the other two is known only later

  size_t first_row = 0;
  while (first_row < n && checked_degree(view, first_row) == 0) ++first_row;
  if (first_row == n) return;
  context.require_array(view.neighbors, 1, memory, "view.neighbors");
  if (view.labels != nullptr) context.require_array(view.labels, 1, memory, "view.labels");
}

void ViewCopy::seal(int vertices, bool directed) {
  view = {.vertices = vertices,
          .directed = directed,
          .starts = starts.data(),
          .degrees = data_or_null(degrees),
          .neighbors = neighbors.data(),
          .labels = data_or_null(labels),
          .colors = data_or_null(colors)};
}

ViewCopy download_view(Context& context, const GraphView& on_device) {
  const size_t n = on_device.vertices;
  ViewCopy copy;
  if (n > 0) {
    download(context, copy.starts, on_device.starts, on_device.degrees != nullptr ? n : n + 1, "view.starts");
    download(context, copy.degrees, on_device.degrees, n, "view.degrees");
    download(context, copy.colors, on_device.colors, n, "view.colors");
    copy.seal(on_device.vertices, on_device.directed);
    size_t extent = 0;
    for (size_t v = 0; v < n; ++v) {
      const int degree = checked_degree(copy.view, v);
      if (degree > 0) extent = std::max(extent, copy.starts[v] + degree);
    }
    context.require_array(on_device.neighbors, extent, Memory::device, "view.neighbors");
    download(context, copy.neighbors, on_device.neighbors, extent, "view.neighbors");
    download(context, copy.labels, on_device.labels, extent, "view.labels");
  }
  copy.seal(on_device.vertices, on_device.directed);
  return copy;
}

ViewCopy disjoint_union(Context& context, std::span<const TaggedView> parts) {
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

}  // namespace cellsplit
