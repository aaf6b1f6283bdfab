#include "common/mlp.hpp"
#include "cuda/device.cuh"

namespace cellsplit {

std::unique_ptr<NetKernels<float>> CudaDevice::make_float_net_kernels() {
  fail(Status::no_device, "this build has no CUDA kernels for neural nets");
}

std::unique_ptr<NetKernels<double>> CudaDevice::make_double_net_kernels() {
  fail(Status::no_device, "this build has no CUDA kernels for neural nets");
}

std::shared_ptr<void> CudaDevice::allocate_buffer(size_t bytes) {
  const DeviceScope entered = scope();
  return allocate<char>(bytes);
}

}  // namespace cellsplit
