#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>
#include <utility>

#include "common/device.hpp"

namespace cellsplit {

constexpr int kWarp = 32;
constexpr unsigned kFullWarp = 0xffffffffU;
constexpr int kBlock = 256;

// Throws if a CUDA call failed while `doing` something.
void check(cudaError_t result, const char* doing);

// Makes a device current, and restores the caller's. Every call into this folder opens one.
class DeviceScope {
 public:
  explicit DeviceScope(int number) noexcept;
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope();

 private:
  int previous_ = -1;  // or -1 if nothing changed
};

// Owns a CUDA handle.
template <class Handle, auto kDestroy>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, std::integral_constant<decltype(kDestroy), kDestroy>>;

class CudaDevice;

struct ReleaseToDevice {
  CudaDevice* device = nullptr;
  size_t bytes = 0;
  void operator()(void* memory) const noexcept;
};

template <class T>
using DeviceArray = std::unique_ptr<T, ReleaseToDevice>;

// Hands out aligned parts of one allocation.
class Carver {
 public:
  explicit Carver(char* base) : base_(base) {}

  template <class T>
  void take(T*& part, size_t count) {
    constexpr size_t kAlignment = 128;
    part = base_ != nullptr ? reinterpret_cast<T*>(base_ + used_) : nullptr;
    used_ += ((count * sizeof(T)) + kAlignment - 1) / kAlignment * kAlignment;
  }
  [[nodiscard]] size_t used() const { return used_; }

 private:
  char* base_;
  size_t used_ = 0;
};

// A stream with its memory: a pool, one scratch block, and pinned buffers for transfers.
class CudaDevice final : public Device {
 public:
  CudaDevice(Host& host, const DeviceRequest& request);
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override;

  std::unique_ptr<DeviceRows> upload(const Rows& rows) override;
  std::unique_ptr<DeviceRows> adopt_if_plain(const GraphView& view, Memory memory) override;
  std::unique_ptr<DeviceCounter> make_counter() override;
  std::unique_ptr<DeviceRefiner> make_refiner() override;
  std::unique_ptr<NetKernels<float>> make_float_net_kernels() override;
  std::unique_ptr<NetKernels<double>> make_double_net_kernels() override;
  std::shared_ptr<void> allocate_buffer(size_t bytes) override;
  void to_host(std::initializer_list<Copy> copies) override;
  void to_device(std::initializer_list<Copy> copies) override;
  void require_device_array(const void* array, size_t bytes, const char* name) override;

  [[nodiscard]] DeviceScope scope() const { return DeviceScope(number_); }
  [[nodiscard]] Host& host() const { return host_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] int multiprocessors() const;
  [[nodiscard]] size_t shared_bytes() const;  // the most that a block can have

  template <class T>
  DeviceArray<T> allocate(size_t count) {
    const size_t bytes = std::max<size_t>(count, 1) * sizeof(T);
    return {static_cast<T*>(allocate_bytes(bytes)), {this, bytes}};
  }

  // Calls layout(carver) to size the scratch block, and again to share it out. All features use the one
  // block, so its contents last only until the next carve().
  template <class Layout>
  void carve(const Layout& layout) {
    Carver sizing(nullptr);
    layout(sizing);
    Carver sharing(reserve_scratch(sizing.used()));
    layout(sharing);
  }

  // Enough blocks of kBlock threads for a grid-stride loop.
  [[nodiscard]] int blocks_for(size_t threads) const {
    constexpr size_t kBlocksPerMultiprocessor = 8;
    return static_cast<int>(
        std::clamp<size_t>((threads + kBlock - 1) / kBlock, 1, kBlocksPerMultiprocessor * multiprocessors()));
  }

  struct Shape {
    int blocks;
    int threads = kBlock;
    size_t shared_bytes = 0;
    bool cooperative = false;
  };

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), Shape shape, std::type_identity_t<Parameters>... arguments) {
    std::array<void*, sizeof...(Parameters)> pointers = {&arguments...};
    launch_erased(reinterpret_cast<const void*>(kernel), shape, pointers.data());
  }

  // These queue their work on the stream. The source of enqueue_copy() is free again once it returns, if it
  // is host memory.
  void enqueue_copy(const Copy& copy, Memory from);
  void fill_bytes(void* array, int byte, size_t bytes);

  // Waits for the stream, and returns a value from device memory.
  template <class T>
  T read(const T* on_device) {
    T value;
    to_host({{&value, on_device, sizeof value}});
    return value;
  }

  void synchronize();

 private:
  friend ReleaseToDevice;

  // Transfers pass through a ring of pinned slots, so that threads copy one while the bus moves another.
  static constexpr size_t kSlots = 4;
  static constexpr size_t kSlotBytes = size_t{4} << 20;

  void* allocate_bytes(size_t bytes);
  char* reserve_scratch(size_t bytes);
  void launch_erased(const void* kernel, Shape shape, void** arguments);
  [[nodiscard]] char* slot(size_t turn) const {
    return static_cast<char*>(staging_.get()) + (turn % kSlots * kSlotBytes);
  }
  [[nodiscard]] cudaEvent_t slot_moved(size_t turn) const { return slot_events_[turn % kSlots].get(); }

  Host& host_;
  int number_;
  size_t memory_limit_;
  int multiprocessors_ = 0;
  int shared_bytes_ = 0;
  Owned<cudaStream_t, cudaStreamDestroy> own_stream_;
  cudaStream_t stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Owned<void*, cudaFreeHost> staging_;
  std::array<Owned<cudaEvent_t, cudaEventDestroy>, kSlots> slot_events_;
  size_t next_turn_ = 0;
  DeviceArray<char> scratch_;
};

}  // namespace cellsplit
