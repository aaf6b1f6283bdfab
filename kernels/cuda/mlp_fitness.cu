// Evaluation and evolution with a block for each net. One kernel does both, so that an individual's fitness
// has the same bits as a later evaluation.

#include <algorithm>
#include <bit>

#include "common/mlp_evolution.hpp"
#include "cuda/mlp_block.cuh"
#include "cuda/mlp_narrow.cuh"
#include "cuda/mlp_paths.cuh"

namespace cellsplit {
namespace {

// A judge holds a net in shared memory. It is made from a Plan, shares out visit(index, parameter) in
// for_each_parameter(), and then gives each thread a part of the summed loss.

// For any net that fits: tiles of samples pass through shared memory.
template <class Real>
class TileJudge {
 public:
  static constexpr int kMaxThreads = kMaxNetThreads;

  struct Plan {
    BlockLayout layout;
    Samples<Real> samples;
  };

  __device__ TileJudge(const NetShape& shape, const Plan& plan)
      : plan_(plan), net_(shape, plan.layout), output_share_(Real{1} / shape.outputs()) {}

  template <class Visit>
  __device__ void for_each_parameter(Visit visit) const {
    net_.for_each_parameter([&](int index, int place) { visit(index, net_.reals(net_.plane(0))[place]); });
  }

  [[nodiscard]] __device__ double loss() const {
    double sum = 0;
    for (int first = 0, rows = 0; first < plan_.samples.count; first += rows) {
      rows = min(plan_.layout.rows, plan_.samples.count - first);
      net_.stage(plan_.samples, rows, [&](int row) { return first + row; });
      net_.template forward<kRowsAtOnce>(0, rows);
      sum += net_.compare(0, rows, output_share_, 1);
    }
    return sum;
  }

 private:
  const Plan& plan_;
  BlockNet<Real> net_;
  Real output_share_;
};

template <class Real>
struct NarrowPlan {
  Samples<Real> samples;
  Pack<Real>* columns;  // [padded inputs + padded outputs][packs]: the samples, transposed
  int packs;
  int shift;  // 2^shift lanes share the hidden units, when samples are few
};

// For narrow nets: a thread keeps a pack of samples in registers, and runs through the hidden units.
template <class Real, int kInputs, int kOutputs>
class NarrowJudge {
 public:
  using Plan = NarrowPlan<Real>;
  static constexpr int kMaxThreads = kBlock;

  // A hidden unit's weights, its bias, and the weights on its output. One more holds the output biases.
  static constexpr int kBias = kInputs;
  static constexpr int kOutgoing = kInputs + 1;
  static constexpr int kUnitPacks = packs_for<Real>(kOutgoing + kOutputs) | 1;

  __device__ NarrowJudge(const NetShape& shape, const Plan& plan) : shape_(shape), plan_(plan) {
    for (unsigned i = threadIdx.x; i < (units() + 1) * kUnitPacks; i += blockDim.x)
      dynamic_shared<Real>()[i] = {};
    __syncthreads();
  }

  template <class Visit>
  __device__ void for_each_parameter(Visit visit) const {
    const int inputs = shape_.inputs();
#pragma unroll 4
    for (int i = threadIdx.x; i < units() * kInputs; i += blockDim.x) {
      const int unit = i / kInputs;
      if (i % kInputs < inputs) visit((unit * inputs) + (i % kInputs), of_unit(unit)[i % kInputs]);
    }
    for (int index = shape_.bias_offset(0) + threadIdx.x; index < shape_.offsets[2]; index += blockDim.x) {
      const int outgoing = index - shape_.offsets[1];
      Real* place = of_unit(units()) + index - shape_.bias_offset(1);
      if (outgoing < 0) {
        place = of_unit(index - shape_.bias_offset(0)) + kBias;
      } else if (index < shape_.bias_offset(1)) {
        place = of_unit(outgoing % units()) + kOutgoing + (outgoing / units());
      }
      visit(index, *place);
    }
  }

  [[nodiscard]] __device__ double loss() const {
    __syncthreads();
    double sum = 0;
    for_each_shared_item(plan_.packs, plan_.shift, [&](int pack, int part, bool exists) {
      Pack<Real> sums[kOutputs] = {};
      add_up_outputs(pack, part, sums);
      if (exists && part == 0) sum += compare(pack, sums);
    });
    return sum;
  }

 private:
  static constexpr int kPack = Pack<Real>::kSize;

  [[nodiscard]] __device__ int units() const { return shape_.widths[1]; }
  __device__ static Real* of_unit(int unit) {
    return reinterpret_cast<Real*>(dynamic_shared<Real>() + (unit * kUnitPacks));
  }
  [[nodiscard]] __device__ Pack<Real> column(int number, int pack) const {
    return plan_.columns[(static_cast<size_t>(number) * plan_.packs) + pack];
  }

  __device__ void add_up_outputs(int pack, int part, Pack<Real> (&sums)[kOutputs]) const {
    const int lanes = 1 << plan_.shift;
    const int turns = (units() - part + lanes - 1) >> plan_.shift;
    Pack<Real> inputs[kInputs];
#pragma unroll
    for (int i = 0; i < kInputs; ++i) inputs[i] = column(i, pack);
    const auto run_units = [&](Activation activation) {
#pragma unroll 2
      for (int turn = 0; turn < turns; ++turn) {
        const int unit = part + (turn * lanes);
        Pack<Real> packs[kUnitPacks];
#pragma unroll
        for (int i = 0; i < kUnitPacks; ++i) packs[i] = dynamic_shared<Real>()[(unit * kUnitPacks) + i];
        const auto parameter = [&](int i) { return packs[i / kPack][i % kPack]; };
        Pack<Real> values;
        for (Real& value : values.values) value = parameter(kBias);
#pragma unroll
        for (int i = 0; i < kInputs; ++i) values.add_product(parameter(i), inputs[i]);
        for (Real& value : values.values) value = unit_output(activation, value);
        for (int k = 0; k < kOutputs; ++k) sums[k].add_product(parameter(kOutgoing + k), values);
      }
    };
    // A loop without branches lets the sigmoids of one unit overlap the products of the next.
    if (shape_.activations[0] == Activation::sigmoid) {
      run_units(Activation::sigmoid);
    } else {
      run_units(shape_.activations[0]);
    }
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
      for (Pack<Real>& of_output : sums) {
        for (Real& sum : of_output.values) sum += __shfl_xor_sync(kFullWarp, sum, distance);
      }
    }
  }

  [[nodiscard]] __device__ Real compare(int pack, const Pack<Real> (&sums)[kOutputs]) const {
    const Real share = Real{1} / shape_.widths[2];
    Real loss = 0;
#pragma unroll
    for (int i = 0; i < kPack; ++i) {
      Real outputs[kOutputs];
      Real targets[kOutputs];
      for (int k = 0; k < kOutputs; ++k) {
        outputs[k] = sums[k][i] + of_unit(units())[k];
        targets[k] = column(kInputs + k, pack)[i];
      }
      if (i < plan_.samples.count - (pack * kPack)) loss += narrow_loss(shape_, outputs, targets, share);
    }
    return loss;
  }

  const NetShape& shape_;
  const Plan& plan_;
};

// With `evolving`, judges each individual's trial and keeps the survivor. Without, judges `genes` as they are
// and writes only `next_fitness`.
template <class Real, class Judge>
__global__ void __launch_bounds__(Judge::kMaxThreads)
    fitness_kernel(const __grid_constant__ NetShape shape, const __grid_constant__ typename Judge::Plan plan,
                   const Succession<Real> step, bool evolving) {
  const auto individual = static_cast<int>(blockIdx.x);
  const size_t start = static_cast<size_t>(individual) * shape.parameters();
  const Real* own = step.genes + start;
  const auto stay = [&] {
#pragma unroll 4
    for (int i = threadIdx.x; i < shape.parameters(); i += blockDim.x)
      step.next_genes[start + i] = __ldg(own + i);
    if (threadIdx.x == 0) step.next_fitness[individual] = step.fitness[individual];
  };
  if (evolving && is_elite(step.rules, step.fitness, individual)) return stay();

  const Judge judge(shape, plan);
  if (evolving) {
    const Trial<Real> trial(step.rules, step.generation, individual, shape.parameters(), step.genes,
                            step.fitness);
    judge.for_each_parameter([&](int index, Real& parameter) { parameter = trial.gene(index); });
  } else {
    judge.for_each_parameter([&](int index, Real& parameter) { parameter = own[index]; });
  }
  const Real fitness = fitness_of(static_cast<Real>(block_sum(judge.loss()) / plan.samples.count));

  if (evolving) {
    if (!trial_survives(step.rules, fitness, step.fitness[individual])) return stay();
    judge.for_each_parameter(
        [&](int index, const Real& parameter) { step.next_genes[start + index] = parameter; });
  }
  if (threadIdx.x == 0) step.next_fitness[individual] = fitness;
}

template <class Real>
__global__ void transpose_kernel(NarrowPlan<Real> plan, int inputs, int outputs, int padded_inputs,
                                 int columns) {
  const size_t length = static_cast<size_t>(plan.packs) * Pack<Real>::kSize;
  Team::of_grid().for_each(length, [&](size_t sample) {
    for (int column = 0; column < columns; ++column) {
      const int output = column - padded_inputs;
      Real value = 0;
      if (sample < plan.samples.count) {
        if (column < inputs) value = plan.samples.inputs[(sample * inputs) + column];
        if (output >= 0 && output < outputs) value = plan.samples.targets[(sample * outputs) + output];
      }
      reinterpret_cast<Real*>(plan.columns)[(column * length) + sample] = value;
    }
  });
}

// Launches the fitness kernel on succession_of(0) to succession_of(launches - 1).
template <class Real, class SuccessionOf>
bool judge_on_chip(CudaDevice& device, const NetShape& shape, const Samples<Real>& samples, int nets,
                   bool evolving, int launches, const SuccessionOf& succession_of) {
  bool done = false;
  const auto run = [&]<class Judge>(const typename Judge::Plan& plan, CudaDevice::Shape launch) {
    for (int i = 0; i < launches; ++i)
      device.launch(fitness_kernel<Real, Judge>, launch, shape, plan, succession_of(i), evolving);
    done = true;
  };
  with_narrow_widths(shape, [&]<int kInputs, int kOutputs>() {
    using Judge = NarrowJudge<Real, kInputs, kOutputs>;
    const size_t bytes = (shape.widths[1] + 1) * Judge::kUnitPacks * sizeof(Pack<Real>);
    if (bytes + kStaticSharedBytes > device.shared_bytes()) return;
    NarrowPlan<Real> plan = {.samples = samples, .packs = ((samples.count - 1) / Pack<Real>::kSize) + 1};
    // With enough samples, smaller blocks hide one another's waits for genes.
    const int threads = plan.packs >= kBlock ? kBlock / 2 : kBlock;
    const unsigned lanes = std::clamp(std::min(threads / plan.packs, shape.widths[1] / 2), 1, kWarp);
    plan.shift = std::bit_width(lanes) - 1;
    device.carve([&](Carver& carver) { carver.take(plan.columns, size_t{kInputs + kOutputs} * plan.packs); });
    device.launch(transpose_kernel<Real>, {device.blocks_for(samples.count)}, plan, shape.inputs(),
                  shape.outputs(), kInputs, kInputs + kOutputs);
    run.template operator()<Judge>(plan, {nets, threads, bytes});
  });
  if (done) return true;
  if (const std::optional<BlockLayout> layout = lay_out_block<Real>(device, shape, kInferenceTile))
    run.template operator()<TileJudge<Real>>({*layout, samples}, layout->launch_shape(nets));
  return done;
}

}  // namespace

template <class Real>
bool evaluate_on_chip(CudaDevice& device, const NetShape& shape, const Inference<Real>& inference) {
  return judge_on_chip(device, shape, inference.samples, inference.nets, false, 1, [&](int /*launch*/) {
    return Succession<Real>{.genes = inference.weights, .next_fitness = inference.results};
  });
}

template <class Real>
bool evolve_on_chip(CudaDevice& device, const NetShape& shape, const EvolutionRules& rules,
                    const Population<Real>& population, const Samples<Real>& samples, int generations) {
  return judge_on_chip(device, shape, samples, rules.individuals, true, generations,
                       [&](int later) { return Succession<Real>::of(rules, population, later); });
}

template bool evaluate_on_chip(CudaDevice&, const NetShape&, const Inference<float>&);
template bool evaluate_on_chip(CudaDevice&, const NetShape&, const Inference<double>&);
template bool evolve_on_chip(CudaDevice&, const NetShape&, const EvolutionRules&, const Population<float>&,
                             const Samples<float>&, int);
template bool evolve_on_chip(CudaDevice&, const NetShape&, const EvolutionRules&, const Population<double>&,
                             const Samples<double>&, int);

}  // namespace cellsplit
