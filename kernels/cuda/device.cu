#include "cuda/device.cuh"

#include <atomic>
#include <string>

namespace cellsplit {
namespace {

std::atomic<bool> started = false;

// Freed memory up to this size stays in the pool, so that the next graph need not wait for the driver.
constexpr uint64_t kPoolReserve = uint64_t{512} << 20;

void require_device(int number) {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result != cudaSuccess) {
    cudaGetLastError();
    fail(Status::no_device, "no CUDA device is usable: ", cudaGetErrorString(result));
  }
  if (number < 0 || number >= count)
    fail(Status::no_device, "there is no CUDA device ", number, "; ", count, " are visible");
}

int attribute(cudaDeviceAttr which, int number) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, number), "reading the device's limits");
  return value;
}

}  // namespace

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();
  if (result == cudaErrorMemoryAllocation)
    throw DeviceMemoryError(std::string("out of device memory while ") + doing);
  fail(Status::device_error, "CUDA failed while ", doing, ": ", cudaGetErrorString(result));
}

DeviceScope::DeviceScope(int number) noexcept {
  // A failure here shows in the next checked call.
  int current = -1;
  if (cudaGetDevice(&current) == cudaSuccess && current != number && cudaSetDevice(number) == cudaSuccess) {
    previous_ = current;
  }
}

DeviceScope::~DeviceScope() {
  if (previous_ >= 0) cudaSetDevice(previous_);
}

void ReleaseToDevice::operator()(void* memory) const noexcept {
  const DeviceScope scope = device->scope();
  cudaFreeAsync(memory, device->stream());
  device->host().counters.device_bytes -= bytes;
}

CudaDevice::CudaDevice(Host& host, const DeviceRequest& request)
    : host_(host),
      number_(request.number),
      memory_limit_(request.memory_limit),
      stream_(static_cast<cudaStream_t>(request.stream)) {
  const DeviceScope entered = scope();
  const int capability = (10 * attribute(cudaDevAttrComputeCapabilityMajor, number_)) +
                         attribute(cudaDevAttrComputeCapabilityMinor, number_);
  constexpr int kOldestCapability = 75;
  if (capability < kOldestCapability)
    fail(Status::no_device, "device ", number_, " is sm_", capability, "; the kernels need sm_75 or newer");
  multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount, number_);
  shared_bytes_ = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, number_);

  if (stream_ == nullptr) {
    check(cudaStreamCreate(&stream_), "starting the device");
    own_stream_.reset(stream_);
  }

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = number_;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "making a memory pool");
  pool_.reset(pool);
  uint64_t reserve = kPoolReserve;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &reserve), "making a memory pool");

  void* staging = nullptr;
  check(cudaMallocHost(&staging, kSlots * kSlotBytes), "pinning the transfer buffers");
  staging_.reset(staging);
  for (auto& owner : slot_events_) {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
    owner.reset(event);
  }
  started = true;
}

CudaDevice::~CudaDevice() {
  const DeviceScope entered = scope();
  scratch_.reset();
  cudaStreamSynchronize(stream_);
}

int CudaDevice::multiprocessors() const {
  const int limit = host_.tuning.max_blocks;
  return limit > 0 ? std::min(limit, multiprocessors_) : multiprocessors_;
}

size_t CudaDevice::shared_bytes() const {
  const int limit = host_.tuning.shared_memory_limit;
  return limit > 0 ? std::min(limit, shared_bytes_) : shared_bytes_;
}

void* CudaDevice::allocate_bytes(size_t bytes) {
  Counters& counters = host_.counters;
  if (memory_limit_ > 0 && counters.device_bytes + bytes > memory_limit_) {
    throw DeviceMemoryError("out of device memory: " + std::to_string(bytes) +
                            " more bytes would pass the context's limit of " + std::to_string(memory_limit_));
  }
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream_),
        ("allocating " + std::to_string(bytes) + " bytes").c_str());
  ++counters.device_allocations;
  counters.device_bytes += bytes;
  counters.peak_device_bytes = std::max(counters.peak_device_bytes, counters.device_bytes);
  return memory;
}

char* CudaDevice::reserve_scratch(size_t bytes) {
  if (!scratch_ || scratch_.get_deleter().bytes < bytes) {
    scratch_.reset();
    scratch_ = allocate<char>(bytes);
  }
  return scratch_.get();
}

void CudaDevice::launch_erased(const void* kernel, Shape shape, void** arguments) {
  constexpr size_t kSharedWithoutAsking = size_t{32} << 10;
  if (shape.shared_bytes > kSharedWithoutAsking) {
    // Always the most there is: the limit belongs to the kernel, which other contexts launch too.
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "loading a kernel");
    const int most = shared_bytes_ - static_cast<int>(attributes.sharedSizeBytes);
    if (attributes.maxDynamicSharedSizeBytes < most) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most),
            "reserving shared memory");
    }
  }
  check(shape.cooperative
            ? cudaLaunchCooperativeKernel(kernel, shape.blocks, shape.threads, arguments, shape.shared_bytes,
                                          stream_)
            : cudaLaunchKernel(kernel, shape.blocks, shape.threads, arguments, shape.shared_bytes, stream_),
        "launching a kernel");
  ++host_.counters.launches;
}

void CudaDevice::fill_bytes(void* array, int byte, size_t bytes) {
  check(cudaMemsetAsync(array, byte, bytes, stream_), "clearing device memory");
}

void CudaDevice::synchronize() { check(cudaStreamSynchronize(stream_), "running kernels"); }

void CudaDevice::require_device_array(const void* array, size_t bytes, const char* name) {
  if (array == nullptr) fail(Status::invalid_argument, name, " is NULL");
  const DeviceScope entered = scope();
  const auto is_here = [&](const void* address) {
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, address), "looking up a pointer");
    return found.type == cudaMemoryTypeManaged ||
           (found.type == cudaMemoryTypeDevice && found.device == number_);
  };
  if (!is_here(array))
    fail(Status::invalid_argument, name, " is tagged as device memory, but is not memory of device ",
         number_);
  if (!is_here(static_cast<const char*>(array) + bytes - 1))
    fail(Status::invalid_argument, name, " is shorter than ", bytes, " bytes");
}

bool built_with_cuda() { return true; }

bool cuda_is_running() { return started; }

int device_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  cudaGetLastError();
  return 0;
}

DeviceDescription describe_device(int number) {
  require_device(number);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, number), "describing the device");
  return {properties.name, properties.major, properties.minor, properties.multiProcessorCount,
          properties.totalGlobalMem};
}

std::unique_ptr<Device> open_device(Host& host, const DeviceRequest& request) {
  require_device(request.number);
  return std::make_unique<CudaDevice>(host, request);
}

}  // namespace cellsplit
