// The caller's side of CUDA: device memory and streams. In a build without CUDA, making one throws.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "support/test_graph.hpp"

namespace cellsplit::test {

// NULL for zero bytes.
std::shared_ptr<void> allocate_on_device(size_t bytes);

// Copies in any direction, and waits for the device.
void copy_bytes(void* to, const void* from, size_t bytes);

// A cudaStream_t that does not synchronize with the default stream.
std::shared_ptr<void> make_stream();

// Queues a device-to-device copy that starts only after a pause, to catch work that ignores the stream's
// order.
void copy_late(void* to, const void* from, size_t bytes, void* stream);

void synchronize_device();

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : size_(size), memory_(allocate_on_device(bytes())) {}
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    copy_bytes(data(), values.data(), bytes());
  }

  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] size_t bytes() const { return size_ * sizeof(T); }

  [[nodiscard]] std::vector<T> to_host() const {
    std::vector<T> values(size_);
    copy_bytes(values.data(), data(), bytes());
    return values;
  }

 private:
  size_t size_;
  std::shared_ptr<void> memory_;
};

// A TestGraph's arrays in device memory.
class DeviceGraph {
 public:
  explicit DeviceGraph(const TestGraph& graph);

  [[nodiscard]] const cellsplit_graph_view& view() const { return view_; }

 private:
  DeviceArray<size_t> starts_;
  DeviceArray<int> degrees_, neighbors_;
  DeviceArray<uint64_t> labels_, colors_;
  cellsplit_graph_view view_;
};

}  // namespace cellsplit::test
