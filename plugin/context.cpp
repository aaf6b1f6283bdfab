#include "context.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>

#include "common/error.hpp"
#include "cpu/parallel.hpp"
#include "watch.hpp"

namespace cellsplit {
namespace {

constexpr int kMaxThreads = 1024;
constexpr double kColdStartSeconds = 0.4;
constexpr double kWarmStartSeconds = 0.02;

// Asks the kernel rather than CUDA, which need not be running here for the caller to hold device memory.
bool host_can_read(const void* address) {
  char byte = 0;
  const iovec to{&byte, 1};
  const iovec from{const_cast<void*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

}  // namespace

Context::Context(const ContextOptions& options) : backend_(options.backend), request_(options.device) {
  if (options.threads < 0 || options.threads > kMaxThreads) {
    fail(Status::invalid_argument, "threads is ", options.threads, "; it must be 0 (the default) to ",
         kMaxThreads);
  }
  if (request_.number < 0)
    fail(Status::invalid_argument, "the device number ", request_.number, " is negative");
  host_.threads = options.threads > 0 ? options.threads : default_thread_count();
  if (backend_ == Backend::cuda) device();
}

Device& Context::device() {
  if (backend_ == Backend::cpu) {
    fail(Status::invalid_argument, "this needs the device, but the context has the cpu back end");
  }
  if (!device_) {
    const Stopwatch stopwatch;
    device_ = open_device(host_, request_);
    startup_seconds_ = stopwatch.seconds();
  }
  return *device_;
}

Device* Context::device_if_worthwhile(double seconds_saved) {
  if (backend_ != Backend::automatic) return device_.get();
  if (seconds_saved <= 0 || device_is_absent_) return nullptr;
  if (device_) return device_.get();
  seconds_passed_up_ += seconds_saved;
  if (seconds_passed_up_ < (cuda_is_running() ? kWarmStartSeconds : kColdStartSeconds)) return nullptr;
  try {
    return &device();
  } catch (const Error&) {
    device_is_absent_ = true;
    return nullptr;
  }
}

void Context::require_bytes(const void* array, size_t bytes, Memory memory, const char* name) {
  if (array == nullptr) fail(Status::invalid_argument, name, " is NULL");
  if (memory == Memory::device) {
    device().require_device_array(array, bytes, name);
    return;
  }
  if (!host_can_read(array)) {
    fail(Status::invalid_argument, name,
         " is tagged as host memory, but the host cannot read it; is it device memory?");
  }
  auto& [newer, older] = readable_pages_[page_of(array) % readable_pages_.size()];
  older = std::exchange(newer, page_of(array));
}

}  // namespace cellsplit
