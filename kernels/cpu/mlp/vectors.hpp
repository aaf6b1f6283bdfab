// What the loops over nets share: aligned scratch memory, and activations and steps on whole arrays.
#pragma once

// GCC 12 warns about its own AVX-512 intrinsics.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <Eigen/Core>
#pragma GCC diagnostic pop

#include <span>

#include "common/mlp_math.hpp"
#include "cpu/parallel.hpp"

namespace cellsplit::CELLSPLIT_SET {

constexpr int kVectorBytes = std::max(16, EIGEN_MAX_ALIGN_BYTES);

template <class Real>
constexpr int kLanes = kVectorBytes / sizeof(Real);

template <class Real>
constexpr size_t padded(size_t count) {
  return (count + kLanes<Real> - 1) / kLanes<Real> * kLanes<Real>;
}

// Hands out aligned arrays, so that no rounding depends on an address. Without memory it only counts.
template <class Real>
class Arena {
 public:
  explicit Arena(Real* memory = nullptr) : memory_(memory) {}

  Real* take(size_t count) {
    Real* part = memory_ != nullptr ? memory_ + used_ : nullptr;
    used_ += padded<Real>(count);
    return part;
  }
  [[nodiscard]] size_t used() const { return used_; }

 private:
  Real* memory_;
  size_t used_ = 0;
};

// The moments of an idle weight decay into subnormal numbers, on which x86 can be a hundred times slower.
class FlushToZero {
#ifdef __x86_64__
 public:
  FlushToZero() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

// Calls body(task, worker) for each task, on several threads if `team` is set and the work is worth it.
template <class Body>
void for_each_task(const Host* team, size_t tasks, size_t products_per_task, const Body& body) {
  constexpr size_t kProductsPerThread = size_t{1} << 18;
  const auto run = [&](size_t begin, size_t end, int worker) {
    for (size_t task = begin; task < end; ++task) body(task, worker);
  };
  if (team == nullptr) return run(0, tasks, 0);
  parallel_ranges(*team, tasks, 1 + (kProductsPerThread / products_per_task),
                  [&](size_t begin, size_t end, int worker) {
    [[maybe_unused]] const FlushToZero flushing;
    run(begin, end, worker);
  });
}

template <class Real, int kSize = Eigen::Dynamic>
using Values = Eigen::Map<Eigen::Array<Real, kSize, 1>, Eigen::AlignedMax>;

// activate() over Eigen's vectorized exp.
template <class Real, int kSize>
[[gnu::flatten]] void activate_all(Activation activation, Values<Real, kSize> sums) {
  if (activation == Activation::sigmoid) {
    sums = (1 + (-sums).exp()).inverse();
  } else if (activation == Activation::tanh) {
    if constexpr (std::is_same_v<Real, float>) {
      sums = sums.tanh();
    } else {
      sums = 1 - (2 * (1 + (2 * sums).exp()).inverse());  // Eigen vectorizes tanh only for float
    }
  } else if (activation == Activation::relu) {
    for (Real& sum : std::span(sums.data(), sums.size())) sum = activate(Activation::relu, sum);
  }
}

// Turns derivatives by outputs into derivatives by sums.
template <class Real>
void multiply_by_slopes(Activation activation, const Real* outputs, Real* deltas, size_t count) {
  const auto multiply = [&](auto known) {
#pragma omp simd
    for (size_t i = 0; i < count; ++i) deltas[i] *= slope(known(), outputs[i]);
  };
  if (activation == Activation::sigmoid) multiply([] { return Activation::sigmoid; });
  if (activation == Activation::tanh) multiply([] { return Activation::tanh; });
  if (activation == Activation::relu) multiply([] { return Activation::relu; });
}

// One member's parameters with their moments.
template <class Real>
struct Learner {
  Real* weights;
  Real* first_moments;
  Real* second_moments;  // null for SGD

  void apply(const SgdStep<Real>& step, size_t i, Real gradient) const {
    step.apply(gradient, weights[i], first_moments[i]);
  }
  void apply(const AdamStep<Real>& step, size_t i, Real gradient) const {
    step.apply(gradient, weights[i], first_moments[i], second_moments[i]);
  }
};

// Calls update(step) with the member's next step.
template <class Real, class Update>
void take_step(const Schedule& schedule, Member& member, const Update& update) {
  if (schedule.optimizer == Optimizer::adam) {
    update(next_adam_step<Real>(member));
  } else {
    update(SgdStep<Real>{static_cast<Real>(member.rate), static_cast<Real>(schedule.momentum)});
  }
}

}  // namespace cellsplit::CELLSPLIT_SET
