#pragma once

#include <memory>
#include <optional>

#include "context.hpp"
#include "graph/folding.hpp"
#include "graph/host_rows.hpp"
#include "graph/view_copy.hpp"

namespace cellsplit {

// A checked graph. It starts on the host or the device, and is copied to the other side once, when a call
// first needs it there.
//
// Counting reads the listed rows and refinement the folded ones. For a simple undirected graph without
// labels they are the same arrays.
class Graph {
 public:
  Graph(std::shared_ptr<Context> context, const TaggedView& tagged);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const std::shared_ptr<Context>& shared_context() const { return context_; }
  [[nodiscard]] int vertices() const { return vertices_; }
  [[nodiscard]] bool directed() const { return directed_; }
  [[nodiscard]] size_t arcs() const { return arcs_; }
  [[nodiscard]] uint64_t loops() const { return listed_ ? listed_->loops : 0; }

  // Host arrays, or null if the graph has none.
  [[nodiscard]] const uint64_t* colors() const { return colors_.empty() ? nullptr : colors_.data(); }
  [[nodiscard]] const uint32_t* loop_classes() const {
    return loops() > 0 ? folded_->loop_classes.data() : nullptr;
  }

  [[nodiscard]] Hash128 kind_digest() const { return folded_ ? folded_->kind_digest : Hash128{}; }
  [[nodiscard]] Hash128 loop_digest() const { return folded_ ? folded_->loop_digest : Hash128{}; }

  // The folded rows, on either side: read only their sizes.
  [[nodiscard]] const Rows& shape() const {
    return folded_ ? folded_->rows : listed_ ? listed_->rows : listed_on_device_->rows();
  }

  [[nodiscard]] bool is_on_host() const { return listed_.has_value(); }
  const ListedRows& listed() { return listed_ ? *listed_ : download(); }
  const Rows& folded() { return folded_ ? folded_->rows : listed().rows; }
  DeviceRows& listed_on_device();
  DeviceRows& folded_on_device();

  // Like Context::device_if_worthwhile, but the savings must also pay for this graph's upload.
  Device* device_if_worthwhile(double seconds_saved);

  // Call when the device ran out of memory. The automatic back end then keeps this graph on the host, and
  // this returns true.
  bool retreat_to_host();

 private:
  bool adopt_on_device(const GraphView& view, Memory memory);
  void build_on_host(const GraphView& view);
  const ListedRows& download();

  std::shared_ptr<Context> context_;  // first, so that the device outlives the rows
  int vertices_;
  bool directed_;
  size_t arcs_ = 0;
  HostArray<uint64_t> colors_;
  std::optional<ListedRows> listed_;
  std::optional<FoldedRows> folded_;
  std::unique_ptr<DeviceRows> listed_on_device_;
  std::unique_ptr<DeviceRows> folded_on_device_;
  double seconds_passed_up_ = 0;
  bool stays_on_host_ = false;
};

// Runs `on_device`, and returns false if it ran out of device memory and the host should take over.
template <class Body>
bool try_on_device(Graph& graph, const Body& on_device) {
  try {
    on_device();
    return true;
  } catch (const DeviceMemoryError&) {
    if (!graph.retreat_to_host()) throw;
    return false;
  }
}

}  // namespace cellsplit
