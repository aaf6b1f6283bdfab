#include "cpu/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cstring>

namespace cellsplit {

int default_thread_count() { return tbb::info::default_concurrency(); }

// oneTBB rather than OpenMP, whose barriers wait for every thread: on a busy machine each loop then lasts a
// scheduler's time slice. Here the caller does the work that nobody else has started.
void run_on_workers(int workers, void (*task)(const void* state, int worker), const void* state) {
  tbb::this_task_arena::isolate([&] {
    tbb::task_group_context apart_from_the_caller(tbb::task_group_context::isolated);
    tbb::parallel_for(0, workers, [&](int worker) { task(state, worker); }, tbb::simple_partitioner(),
                      apart_from_the_caller);
  });
}

void parallel_copy(const Host& host, void* to, const void* from, size_t bytes) {
  constexpr size_t kCopyGrain = size_t{128} << 10;
  parallel_ranges(host, bytes, kCopyGrain, [&](size_t begin, size_t end, int /*worker*/) {
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
  });
}

}  // namespace cellsplit
