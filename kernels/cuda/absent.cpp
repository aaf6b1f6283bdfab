// Stands in for this folder in a build without nvcc.

#include "common/device.hpp"

namespace cellsplit {
namespace {

[[noreturn]] void fail_without_cuda() {
  fail(Status::no_device, "this build of cellsplit has no CUDA back end");
}

}  // namespace

bool built_with_cuda() { return false; }
bool cuda_is_running() { return false; }
int device_count() { return 0; }
DeviceDescription describe_device(int /*number*/) { fail_without_cuda(); }
std::unique_ptr<Device> open_device(Host& /*host*/, const DeviceRequest& /*request*/) { fail_without_cuda(); }

}  // namespace cellsplit
