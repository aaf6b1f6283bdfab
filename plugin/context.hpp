#pragma once

#include <array>
#include <memory>
#include <typeindex>
#include <utility>
#include <vector>

#include "common/device.hpp"
#include "common/host.hpp"

namespace cellsplit {

enum class Backend { automatic, cpu, cuda };

struct ContextOptions {
  Backend backend = Backend::automatic;
  int threads = 0;
  DeviceRequest device;
};

// The threads, the device and the workspaces that calls reuse.
class Context {
 public:
  explicit Context(const ContextOptions& options);

  [[nodiscard]] Backend backend() const { return backend_; }
  [[nodiscard]] Host& host() { return host_; }
  [[nodiscard]] double startup_seconds() const { return startup_seconds_; }
  [[nodiscard]] bool device_is_open() const { return device_ != nullptr; }

  // The device, started if need be. Fails on the CPU back end.
  Device& device();

  // The device if this call should run there, given the time that it would save, which may be negative.
  // The automatic back end starts CUDA once the savings that it has passed up would have paid for that.
  Device* device_if_worthwhile(double seconds_saved);

  // Fails if the array is null, or not where its tag says. An empty array may be anything.
  template <class T>
  void require_array(const T* array, size_t count, Memory memory, const char* name) {
    const bool known = memory == Memory::host && is_known_host_array(array);
    if (count > 0 && !known) require_bytes(array, count * sizeof(T), memory, name);
  }

  // Whether require_array() has lately found host memory there.
  [[nodiscard]] bool is_known_host_array(const void* array) const {
    const uintptr_t page = page_of(array);
    const auto& [newer, older] = readable_pages_[page % readable_pages_.size()];
    return array != nullptr && (newer == page || older == page);
  }

  // A feature's reusable state, made from this context on first use.
  template <class Workspace>
  Workspace& workspace() {
    for (const auto& [type, made] : workspaces_) {
      if (type == typeid(Workspace)) return *static_cast<Workspace*>(made.get());
    }
    auto made = std::make_shared<Workspace>(*this);
    workspaces_.emplace_back(typeid(Workspace), made);
    return *made;
  }

  // Every entry point that computes calls this first.
  void begin_call() { launches_before_call_ = host_.counters.launches; }
  [[nodiscard]] Backend last_backend() const {
    return host_.counters.launches > launches_before_call_ ? Backend::cuda : Backend::cpu;
  }

 private:
  // Never zero, which marks a free slot of readable_pages_.
  static uintptr_t page_of(const void* address) { return (reinterpret_cast<uintptr_t>(address) >> 16) + 1; }
  void require_bytes(const void* array, size_t bytes, Memory memory, const char* name);

  Backend backend_;
  DeviceRequest request_;
  Host host_;
  std::unique_ptr<Device> device_;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> workspaces_;  // freed before the device
  // Spares tiny calls a system call for each array. A slot holds two pages, so two arrays cannot evict each
  // other.
  std::array<std::pair<uintptr_t, uintptr_t>, 128> readable_pages_{};
  bool device_is_absent_ = false;
  double seconds_passed_up_ = 0;
  double startup_seconds_ = 0;
  uint64_t launches_before_call_ = 0;
};

}  // namespace cellsplit
