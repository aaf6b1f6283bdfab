#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>

#include "common/error.hpp"
#include "common/host.hpp"
#include "common/rows.hpp"

namespace cellsplit {

// Apart from other errors, because the host can take over.
class DeviceMemoryError : public Error {
 public:
  explicit DeviceMemoryError(const std::string& message) : Error(Status::out_of_memory, message) {}
};

// Rows in device memory, with whatever the kernels derive from them. They must not outlive their device.
class DeviceRows {
 public:
  virtual ~DeviceRows() = default;
  [[nodiscard]] virtual const Rows& rows() const = 0;
};

// One array to move. Copies with a null end are skipped.
struct Copy {
  void* to;
  const void* from;
  size_t bytes;
};

class DeviceCounter;
class DeviceRefiner;
template <class Real>
class NetKernels;

// A GPU as the drivers see it.
class Device {
 public:
  virtual ~Device() = default;

  // Copies checked host rows.
  virtual std::unique_ptr<DeviceRows> upload(const Rows& rows) = 0;

  // Copies, sorts and checks an unlabeled view on the device. Returns null unless it is a simple undirected
  // graph without gaps; the host then finds out what else it is.
  virtual std::unique_ptr<DeviceRows> adopt_if_plain(const GraphView& view, Memory memory) = 0;

  // Each feature's kernels, which keep their state between calls. They must not outlive the device.
  virtual std::unique_ptr<DeviceCounter> make_counter() = 0;
  virtual std::unique_ptr<DeviceRefiner> make_refiner() = 0;
  virtual std::unique_ptr<NetKernels<float>> make_float_net_kernels() = 0;
  virtual std::unique_ptr<NetKernels<double>> make_double_net_kernels() = 0;

  // Uninitialized device memory, which must not outlive the device.
  virtual std::shared_ptr<void> allocate_buffer(size_t bytes) = 0;

  // These return once the data has arrived.
  virtual void to_host(std::initializer_list<Copy> copies) = 0;
  virtual void to_device(std::initializer_list<Copy> copies) = 0;

  // Fails unless this device can read and write the array.
  virtual void require_device_array(const void* array, size_t bytes, const char* name) = 0;
};

struct DeviceRequest {
  int number = 0;
  void* stream = nullptr;
  size_t memory_limit = 0;
};

struct DeviceDescription {
  std::string name;
  int major = 0;
  int minor = 0;
  int multiprocessors = 0;
  uint64_t memory_bytes = 0;
};

bool built_with_cuda();
int device_count();
DeviceDescription describe_device(int number);
std::unique_ptr<Device> open_device(Host& host, const DeviceRequest& request);

// Whether this library has started CUDA in this process, which makes another device cheap to open.
bool cuda_is_running();

}  // namespace cellsplit
