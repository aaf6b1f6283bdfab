// Per-sample SGD of narrow nets. A block is a member and a thread is a hidden unit, whose weights and
// velocities stay in registers through all epochs. The threads meet once a step, to add up the outputs.

#include "common/mlp_random.hpp"
#include "cuda/mlp_narrow.cuh"
#include "cuda/mlp_paths.cuh"

namespace cellsplit {
namespace {

template <class Real, int kInputs, int kOutputs>
struct StagedSample {
  Pack<Real> inputs[packs_for<Real>(kInputs)];
  Real targets[kOutputs];
};

// Padding has weights and inputs of zero, so it stays zero. Each thread has a copy of the output biases.
template <class Real, int kInputs, int kOutputs>
class HiddenUnit {
 public:
  using Sample = StagedSample<Real, kInputs, kOutputs>;

  __device__ explicit HiddenUnit(const NetShape& shape) : shape_(shape) {}

  __device__ void load(const Real* weights, const Real* velocities) {
    for_each_parameter(true, [&](Parameter& own, int index) { own = {weights[index], velocities[index]}; });
  }

  __device__ void store(Real* weights, Real* velocities) {
    for_each_parameter(threadIdx.x == 0, [&](const Parameter& own, int index) {
      weights[index] = own.weight;
      velocities[index] = own.velocity;
    });
  }

  // Returns the sample's loss before the step.
  __device__ Real learn(const Sample& sample, const SgdStep<Real>& step, Real share) {
    Pack<Real> sums = {{bias_.weight}};
#pragma unroll
    for (int i = 0; i < kInputs; ++i) sums[i % kPack] += in_[i].weight * sample.inputs[i / kPack][i % kPack];
    const Real active = unit_output(shape_.activations[0], sums.sum());
    const Real output = exists() ? active : 0;

    Real deltas[kOutputs];
    add_up_outputs(output, deltas);
    const Real loss = narrow_loss(shape_, deltas, sample.targets, share);

    Real delta = 0;
    for (int k = 0; k < kOutputs; ++k) delta += deltas[k] * out_[k].weight;
    delta *= slope(shape_.activations[0], output);
    const auto descend = [&](Parameter& parameter, Real gradient) {
      step.apply(gradient, parameter.weight, parameter.velocity);
    };
#pragma unroll
    for (int i = 0; i < kInputs; ++i) descend(in_[i], delta * sample.inputs[i / kPack][i % kPack]);
    for (int k = 0; k < kOutputs; ++k) descend(out_[k], deltas[k] * output);
    if (shape_.biases) {
      descend(bias_, delta);
      for (int k = 0; k < kOutputs; ++k) descend(out_biases_[k], deltas[k]);
    }
    return loss;
  }

 private:
  static constexpr int kPack = Pack<Real>::kSize;

  struct Parameter {
    Real weight = 0;
    Real velocity = 0;
  };

  [[nodiscard]] __device__ bool exists() const { return threadIdx.x < shape_.widths[1]; }

  template <class Visit>
  __device__ void for_each_parameter(bool with_output_biases, Visit visit) {
    const auto unit = static_cast<int>(threadIdx.x);
#pragma unroll
    for (int i = 0; i < kInputs; ++i) {
      if (exists() && i < shape_.inputs()) visit(in_[i], (unit * shape_.inputs()) + i);
    }
    if (exists() && shape_.biases) visit(bias_, shape_.bias_offset(0) + unit);
#pragma unroll
    for (int k = 0; k < kOutputs; ++k) {
      if (k >= shape_.widths[2]) continue;
      if (exists()) visit(out_[k], shape_.offsets[1] + (k * shape_.widths[1]) + unit);
      if (with_output_biases && shape_.biases) visit(out_biases_[k], shape_.bias_offset(1) + k);
    }
  }

  __device__ void add_up_outputs(Real output, Real (&sums)[kOutputs]) {
    // Steps take turns with two buffers, which saves a second barrier.
    __shared__ Real of_warp[2][kBlock / kWarp][kOutputs];
    for (int k = 0; k < kOutputs; ++k) sums[k] = warp_sum(output * out_[k].weight);
    if (blockDim.x > kWarp) {
      turn_ ^= 1;
      if (lane() == 0) {
        for (int k = 0; k < kOutputs; ++k) of_warp[turn_][threadIdx.x / kWarp][k] = sums[k];
      }
      __syncthreads();
      for (int k = 0; k < kOutputs; ++k) sums[k] = of_warp[turn_][0][k] + of_warp[turn_][1][k];
#pragma unroll 1
      for (unsigned warp = 2; warp < blockDim.x / kWarp; ++warp) {
        for (int k = 0; k < kOutputs; ++k) sums[k] += of_warp[turn_][warp][k];
      }
    }
    for (int k = 0; k < kOutputs; ++k) sums[k] += out_biases_[k].weight;
  }

  const NetShape& shape_;
  Parameter in_[kInputs];
  Parameter bias_;
  Parameter out_[kOutputs];
  Parameter out_biases_[kOutputs];
  int turn_ = 0;
};

template <class Real, int kInputs, int kOutputs>
__device__ void stage(StagedSample<Real, kInputs, kOutputs>& staged, const NetShape& shape,
                      const Samples<Real>& samples, size_t sample) {
  constexpr int kPack = Pack<Real>::kSize;
  const int inputs = shape.inputs();
  const int outputs = shape.widths[2];
  for (int i = 0; i < kInputs; ++i)
    staged.inputs[i / kPack][i % kPack] = i < inputs ? samples.inputs[(sample * inputs) + i] : 0;
  for (int k = 0; k < kOutputs; ++k)
    staged.targets[k] = k < outputs ? samples.targets[(sample * outputs) + k] : 0;
}

// A step is one long chain, which only other warps can hide: cap the registers where the state allows it.
template <class Real, int kInputs, int kOutputs>
constexpr int kResidentBlocks = kInputs > 16 || kOutputs > 1    ? 1
                                : sizeof(Real) == sizeof(float) ? 3
                                                                : 2;

template <class Real, int kInputs, int kOutputs>
__global__ void __launch_bounds__(kBlock, kResidentBlocks<Real, kInputs, kOutputs>)
    train_kernel(const __grid_constant__ NetShape shape, const Training<Real> training) {
  using Unit = HiddenUnit<Real, kInputs, kOutputs>;
  __shared__ typename Unit::Sample staged[kWarp];
  const Ensemble<Real>& ensemble = training.ensemble;
  const Schedule& schedule = training.schedule;
  const int samples = training.samples.count;
  const size_t start = size_t{blockIdx.x} * shape.parameters();

  Unit unit(shape);
  unit.load(ensemble.weights + start, ensemble.first_moments + start);
  Member member = ensemble.members[blockIdx.x];
  const SgdStep<Real> step = {static_cast<Real>(member.rate), static_cast<Real>(schedule.momentum)};
  const Real output_share = Real{1} / shape.widths[2];
  const double sample_share = 1.0 / samples;
  const bool stage_once = !schedule.shuffle && samples <= kWarp;

  const auto run_epoch = [&](bool is_staged) {
    double loss = 0;
    for (int first = 0, count = 0; first < samples; first += count) {
      count = min(kWarp, samples - first);
      if (!is_staged) {
        const SampleOrder order(schedule.shuffle, member.seed, member.epochs, samples);
        __syncthreads();
        if (threadIdx.x < count) stage(staged[lane()], shape, training.samples, order[first + lane()]);
        __syncthreads();
      }
#pragma unroll 1
      for (int i = 0; i < count; ++i) loss += unit.learn(staged[i], step, output_share);
    }
    return loss * sample_share;
  };
  for (int epoch = 0; epoch < training.epochs; ++epoch) {
    if (is_training(member, schedule)) finish_epoch(member, run_epoch(stage_once && epoch > 0));
    if (threadIdx.x == 0)
      training.losses[(static_cast<size_t>(epoch) * ensemble.count) + blockIdx.x] = member.loss;
  }

  __syncthreads();
  unit.store(ensemble.weights + start, ensemble.first_moments + start);
  if (threadIdx.x == 0) ensemble.members[blockIdx.x] = member;
}

}  // namespace

template <class Real>
bool train_in_registers(CudaDevice& device, const NetShape& shape, const Training<Real>& training) {
  if (training.schedule.batch != 1 || training.schedule.optimizer != Optimizer::sgd) return false;
  return with_narrow_widths(shape, [&]<int kInputs, int kOutputs>() {
    const int threads = (shape.widths[1] + kWarp - 1) / kWarp * kWarp;
    device.launch(train_kernel<Real, kInputs, kOutputs>, {training.ensemble.count, threads}, shape, training);
  });
}

template bool train_in_registers(CudaDevice&, const NetShape&, const Training<float>&);
template bool train_in_registers(CudaDevice&, const NetShape&, const Training<double>&);

}  // namespace cellsplit
