#include "refine/engine.hpp"

namespace cellsplit {
namespace {

// The array, sized for `count` items; or null if it is not `wanted`.
template <class T>
T* staged(Host& host, HostArray<T>& array, size_t count, bool wanted = true) {
  if (!wanted) return nullptr;
  array.reset(host, count);
  return array.data();
}

}  // namespace

void RefineEngine::load(Graph& graph, const PartitionInput& input, bool on_device, bool remember) {
  graph_ = &graph;
  remember_ = remember;
  if (on_device) {
    if (!on_device_) on_device_ = context_.device().make_refiner();
    current_ = on_device_.get();
    on_device_->load(graph.folded_on_device(), input, remember);
  } else {
    current_ = &on_host_;
    on_host_.load(graph.folded(), in_host_memory(input, graph.vertices()), remember);
  }
}

void RefineEngine::move_to_other_side() {
  Host& host = context_.host();
  const size_t n = graph_->vertices();
  const PartitionOutput moved{.lab = staged(host, output_.lab, n),
                              .ptn = staged(host, output_.ptn, n),
                              .active = staged(host, active_, n)};
  current_->store(moved);
  load(*graph_, {.lab = moved.lab, .ptn = moved.ptn, .active = moved.active}, !is_on_device(), remember_);
}

void RefineEngine::store(const PartitionOutput& output) {
  if (is_on_device() || output.memory == Memory::host) return current_->store(output);
  Host& host = context_.host();
  const size_t n = graph_->vertices();
  const PartitionOutput copy{.lab = staged(host, output_.lab, n, output.lab != nullptr),
                             .ptn = staged(host, output_.ptn, n, output.ptn != nullptr),
                             .cells = staged(host, cells_, n, output.cells != nullptr)};
  on_host_.store(copy);
  const size_t bytes = n * sizeof(int);
  context_.device().to_device(
      {{output.lab, copy.lab, bytes}, {output.ptn, copy.ptn, bytes}, {output.cells, copy.cells, bytes}});
}

bool RefineEngine::is_plainly_equitable() const {
  const Rows& shape = graph_->shape();
  const int cells = current_->state().cells;
  const bool is_regular =
      shape.kind_count == 1 && shape.arcs == static_cast<size_t>(shape.max_degree) * shape.vertices;
  return cells == shape.vertices || (cells == 1 && is_regular);
}

PartitionInput RefineEngine::in_host_memory(const PartitionInput& input, int vertices) {
  if (input.memory == Memory::host || input.lab == nullptr) return input;
  int* lab = staged(context_.host(), input_.lab, vertices);
  int* ptn = staged(context_.host(), input_.ptn, vertices);
  const size_t bytes = vertices * sizeof(int);
  context_.device().to_host({{lab, input.lab, bytes}, {ptn, input.ptn, bytes}});
  return {lab, ptn};
}

const uint64_t* RefineEngine::in_host_memory(const uint64_t* colors, Memory memory, int vertices) {
  if (memory == Memory::host) return colors;
  uint64_t* copy = staged(context_.host(), colors_, vertices);
  context_.device().to_host({{copy, colors, vertices * sizeof(uint64_t)}});
  return copy;
}

}  // namespace cellsplit
