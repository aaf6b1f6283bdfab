// The device's side of the nets' arithmetic: 16-byte vectors, and losses that lanes share.
#pragma once

#include <limits>

#include "common/mlp_math.hpp"
#include "cuda/team.cuh"

namespace cellsplit {

// What one load can fetch.
template <class Real>
struct alignas(16) Pack {
  static constexpr int kSize = 16 / sizeof(Real);

  Real values[kSize];

  __device__ Real& operator[](int i) { return values[i]; }
  __device__ const Real& operator[](int i) const { return values[i]; }

  __device__ void add_product(const Pack& a, const Pack& b) {
    for (int i = 0; i < kSize; ++i) values[i] += a[i] * b[i];
  }
  __device__ void add_product(Real a, const Pack& b) {
    for (int i = 0; i < kSize; ++i) values[i] += a * b[i];
  }
  [[nodiscard]] __device__ Real sum() const {
    Real total = values[0];
    for (int i = 1; i < kSize; ++i) total += values[i];
    return total;
  }
};

template <class Real>
constexpr int packs_for(int count) {
  return (count + Pack<Real>::kSize - 1) / Pack<Real>::kSize;
}

template <class Real>
__device__ Pack<Real>* dynamic_shared() {
  extern __shared__ __align__(16) char shared_memory[];
  return reinterpret_cast<Pack<Real>*>(shared_memory);
}

// Left free for the kernels' static shared arrays.
constexpr size_t kStaticSharedBytes = 1024;

template <class Real>
__device__ Real sigmoid(Real sum) {
  return activate(Activation::sigmoid, sum);
}

// Four instructions, where the exact exponential and division take many more.
template <>
__device__ inline float sigmoid(float sum) {
  constexpr float kLog2OfE = 1.44269504F;
  float power = 0;
  float result = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(-kLog2OfE * sum));
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(1 + power));
  return result;
}

template <class Real>
__device__ Real unit_output(Activation activation, Real sum) {
  return activation == Activation::sigmoid ? sigmoid(sum) : activate(activation, sum);
}

// Multiplies by the activation's derivatives, with one branch for the whole pack.
template <class Real>
__device__ void apply_slopes(Activation activation, const Pack<Real>& outputs, Pack<Real>& deltas) {
#pragma unroll
  for (const Activation known : {Activation::sigmoid, Activation::tanh, Activation::relu}) {
    if (activation != known) continue;
    for (int i = 0; i < Pack<Real>::kSize; ++i) deltas[i] *= slope(known, outputs[i]);
  }
}

template <class Real>
__device__ LossTerm<Real> loss_term(Loss loss, Real output, Real target, Real share, Real log_sum) {
  return loss == Loss::squared_error ? squared_error_term(output, target, share)
                                     : cross_entropy_term(output, target, log_sum);
}

// The sum over a block, in all its threads and in a fixed order.
__device__ inline double block_sum(double value) {
  __shared__ double of_warp[kWarp];
  value = warp_sum(value);
  __syncthreads();
  if (lane() == 0) of_warp[threadIdx.x / kWarp] = value;
  __syncthreads();
  double total = 0;
  for (unsigned warp = 0; warp < blockDim.x / kWarp; ++warp) total += of_warp[warp];
  return total;
}

// A sample's outputs in memory, shared out to an aligned group of `lanes`. Whole warps make the calls, with a
// `count` of zero in the groups that have no sample.
template <class Real>
struct OutputRow {
  const Real* outputs;
  int count;
  int lanes;

  [[nodiscard]] __device__ int first() const { return lane() & (lanes - 1); }

  [[nodiscard]] __device__ Real log_sum(Loss loss) const {
    if (loss != Loss::cross_entropy) return 0;
    Real largest = -std::numeric_limits<Real>::infinity();
    for (int i = first(); i < count; i += lanes) largest = fmax(largest, outputs[i]);
    for (int distance = lanes / 2; distance > 0; distance /= 2)
      largest = fmax(largest, __shfl_xor_sync(kFullWarp, largest, distance));
    Real sum = 0;
    for (int i = first(); i < count; i += lanes) sum += std::exp(outputs[i] - largest);
    return largest + std::log(warp_sum(sum, lanes));
  }

  __device__ void write_predictions(Loss loss, Real* predictions) const {
    const Real shift = log_sum(loss);
    for (int i = first(); i < count; i += lanes)
      predictions[i] = loss == Loss::cross_entropy ? std::exp(outputs[i] - shift) : outputs[i];
  }

  // Returns this lane's part of the loss, and calls take(i, its derivative by output i).
  template <class Take>
  [[nodiscard]] __device__ Real compare(Loss loss, const Real* targets, Real share, Take take) const {
    const Real shift = log_sum(loss);
    Real sum = 0;
    for (int i = first(); i < count; i += lanes) {
      const LossTerm<Real> term = loss_term(loss, outputs[i], targets[i], share, shift);
      sum += term.loss;
      take(i, term.gradient);
    }
    return sum;
  }
};

}  // namespace cellsplit
