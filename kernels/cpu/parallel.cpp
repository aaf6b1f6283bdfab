#include "cpu/parallel.hpp"

#include <omp.h>

#include <cstring>
#include <exception>

namespace cellsplit {

int default_thread_count() { return omp_get_max_threads(); }

void run_on_workers(const Host& host, void (*task)(const void* state, int worker), const void* state) {
  std::exception_ptr failure;
  std::atomic_flag failed;
#pragma omp parallel num_threads(host.threads) default(none) shared(task, state, failure, failed)
  try {
    task(state, omp_get_thread_num());
  } catch (...) {
    if (!failed.test_and_set()) failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallel_copy(const Host& host, void* to, const void* from, size_t bytes) {
  constexpr size_t kCopyGrain = size_t{128} << 10;
  parallel_ranges(host, bytes, kCopyGrain, [&](size_t begin, size_t end, int /*worker*/) {
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
  });
}

}  // namespace cellsplit
