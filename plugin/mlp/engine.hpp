// Where the work on nets runs, and in what slices.
#pragma once

#include <algorithm>
#include <optional>

#include "context.hpp"
#include "cpu/mlp.hpp"
#include "mlp/net.hpp"
#include "watch.hpp"

namespace cellsplit::mlp {

// The two back ends round differently, so a model or a population chooses one for all its calls, by an
// estimate for this many epochs or generations.
constexpr int kTypicalRun = 1000;

// Estimates, which may be negative.
double seconds_saved_in_epoch(const Host& host, const Nets& nets, int samples, int batch);
double seconds_saved_in_evaluation(const Host& host, const NetShape& shape, size_t nets, int samples);

// A context's kernels and scratch arrays for one precision.
template <class Real>
class Engine {
 public:
  explicit Engine(Context& context)
      : inputs(context.host()),
        results(context.host()),
        on_host_(make_host_net_kernels<Real>(context.host())) {}

  NetKernels<Real>& kernels(Device* side) {
    if (side == nullptr) return *on_host_;
    if (!on_device_) {
      if constexpr (std::is_same_v<Real, float>) {
        on_device_ = side->make_float_net_kernels();
      } else {
        on_device_ = side->make_double_net_kernels();
      }
    }
    return *on_device_;
  }

  Resident inputs;
  Resident results;

 private:
  std::unique_ptr<NetKernels<Real>> on_host_;
  std::unique_ptr<NetKernels<Real>> on_device_;
};

// Calls work(engine), which runs on `side`. The automatic back end moves to the host if it has to.
template <class Work>
void run_on(Context& context, Precision precision, Device*& side, const Work& work) {
  with_real(precision, [&]<class Real>(Real) {
    auto& engine = context.workspace<Engine<Real>>();
    try {
      work(engine);
    } catch (const Error& error) {
      const bool lacks_memory = dynamic_cast<const DeviceMemoryError*>(&error) != nullptr;
      const bool lacks_cublas = error.status() == Status::no_device;
      if (context.backend() != Backend::automatic || !(lacks_memory || lacks_cublas)) throw;
      side = nullptr;
      work(engine);
    }
  });
}

// Calls run(done, count) on slices of at most `most` rounds, until it returns false. Under a watch they are
// short enough to poll between them, provided that `run` waits for its work.
template <class Run>
void in_slices(int rounds, int most, const Watch& watch, const char* stage, const Run& run) {
  constexpr double kSliceSeconds = 0.05;
  constexpr double kGrowth = 4;
  double slice = watch.is_set() ? 1 : most;
  for (int done = 0; done < rounds;) {
    watch.poll(stage, static_cast<double>(done) / rounds);
    const int count = std::min(static_cast<int>(slice), rounds - done);
    const Stopwatch stopwatch;
    if (!run(done, count)) return;
    done += count;
    if (watch.is_set()) {
      slice = std::clamp<double>(slice * std::min(kGrowth, kSliceSeconds / stopwatch.seconds()), 1, most);
    }
  }
}

}  // namespace cellsplit::mlp
