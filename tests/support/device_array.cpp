#include "support/device_array.hpp"

#include <chrono>
#include <stdexcept>
#include <thread>

#if CELLSPLIT_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace cellsplit::test {

#if CELLSPLIT_HAS_CUDA

namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

}  // namespace

std::shared_ptr<void> allocate_on_device(size_t bytes) {
  void* memory = nullptr;
  if (bytes > 0) check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

void copy_bytes(void* to, const void* from, size_t bytes) {
  if (bytes > 0) check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  synchronize_device();
}

std::shared_ptr<void> make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return {stream, cudaStreamDestroy};
}

void copy_late(void* to, const void* from, size_t bytes, void* stream) {
  const auto pause = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); };
  check(cudaLaunchHostFunc(static_cast<cudaStream_t>(stream), pause, nullptr));
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, static_cast<cudaStream_t>(stream)));
}

void synchronize_device() { check(cudaDeviceSynchronize()); }

#else

namespace {

[[noreturn]] void no_cuda() { throw std::logic_error("this build has no CUDA"); }

}  // namespace

std::shared_ptr<void> allocate_on_device(size_t) { no_cuda(); }
void copy_bytes(void*, const void*, size_t) { no_cuda(); }
std::shared_ptr<void> make_stream() { no_cuda(); }
void copy_late(void*, const void*, size_t, void*) { no_cuda(); }
void synchronize_device() { no_cuda(); }

#endif

DeviceGraph::DeviceGraph(const TestGraph& graph)
    : starts_(graph.starts),
      degrees_(graph.degrees),
      neighbors_(graph.neighbors),
      labels_(graph.labels),
      colors_(graph.colors),
      view_(graph.view()) {
  view_.starts = starts_.data();
  view_.degrees = degrees_.data();
  view_.neighbors = neighbors_.data();
  view_.labels = labels_.data();
  view_.colors = colors_.data();
  view_.memory = CELLSPLIT_DEVICE;
}

}  // namespace cellsplit::test
