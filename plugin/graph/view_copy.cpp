#include "graph/view_copy.hpp"

#include <algorithm>

#include "common/error.hpp"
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

}  // namespace cellsplit
