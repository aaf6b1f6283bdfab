// Arrays that stay where they were last used. A null Device* means the host.
#pragma once

#include <memory>

#include "common/device.hpp"
#include "common/host_array.hpp"

namespace cellsplit::mlp {

// Bytes with a copy on the host, on the device or on both. It must not outlive its context.
class Resident {
 public:
  explicit Resident(Host& host, size_t bytes = 0) : host_(&host), bytes_(bytes) {}

  // Leaves the contents undefined. The memory only grows.
  void resize(size_t bytes);

  template <class T>
  const T* read(Device* side = nullptr) {
    return static_cast<const T*>(fetch(side));
  }

  template <class T>
  T* change(Device* side = nullptr) {
    fetch(side);
    return overwrite<T>(side);
  }

  // The same without fetching the old contents.
  template <class T>
  T* overwrite(Device* side = nullptr) {
    void* memory = memory_on(side);
    host_is_current_ = side == nullptr;
    device_is_current_ = side != nullptr;
    return static_cast<T*>(memory);
  }

  // Copies everything to other host memory.
  void copy_to(void* out);

 private:
  void* memory_on(Device* side);
  void* fetch(Device* side);

  Host* host_;
  size_t bytes_;
  HostArray<std::byte> on_host_;
  Device* device_ = nullptr;
  std::shared_ptr<void> on_device_;
  size_t device_capacity_ = 0;
  bool host_is_current_ = false;
  bool device_is_current_ = false;
};

}  // namespace cellsplit::mlp
