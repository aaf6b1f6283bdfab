#pragma once

#include "cpu/refiner.hpp"
#include "graph/graph.hpp"
#include "refine/coloring.hpp"

namespace cellsplit {

// A context's two refiners, of which one holds the partition at a time. It takes and gives arrays in either
// memory, whichever side it is on.
class RefineEngine {
 public:
  explicit RefineEngine(Context& context) : context_(context), on_host_(context.host()) {}

  void load(Graph& graph, const PartitionInput& input, bool on_device, bool remember);
  void move_to_other_side();
  void store(const PartitionOutput& output);

  // Whether the cell count and the degrees alone show it.
  [[nodiscard]] bool is_plainly_equitable() const;
  bool is_equitable() { return is_plainly_equitable() || current_->is_equitable(); }

  [[nodiscard]] bool is_on_device() const { return current_ != &on_host_; }
  [[nodiscard]] Refiner& refiner() const { return *current_; }

  // These return their argument if it is in host memory, and else a copy that lasts until the next one.
  PartitionInput in_host_memory(const PartitionInput& input, int vertices);
  const uint64_t* in_host_memory(const uint64_t* colors, Memory memory, int vertices);

  ColorSplitter splitter;

 private:
  Context& context_;
  HostRefiner on_host_;
  std::unique_ptr<DeviceRefiner> on_device_;
  Refiner* current_ = &on_host_;
  Graph* graph_ = nullptr;
  bool remember_ = false;

  struct Staging {
    HostArray<int> lab;
    HostArray<int> ptn;
  };
  Staging input_;
  Staging output_;
  HostArray<int> cells_;
  HostArray<uint8_t> active_;
  HostArray<uint64_t> colors_;
};

}  // namespace cellsplit
