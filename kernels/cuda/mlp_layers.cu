// Nets of any size, layer by layer in device memory: cuBLAS multiplies, and small kernels do the rest. A pass
// takes a group of nets and a tile of samples, so that its scratch memory is bounded.

#include <algorithm>
#include <numeric>

#include "common/mlp_evolution.hpp"
#include "common/mlp_random.hpp"
#include "cuda/blas.cuh"
#include "cuda/mlp_math.cuh"
#include "cuda/mlp_paths.cuh"

namespace cellsplit {
namespace {

// Turns the derivatives by a layer's outputs [nets][rows][units] into those by its sums, and adds them up for
// the biases. A block takes kWarp units of a net.
template <class Real>
__global__ void deltas_kernel(Activation activation, const Real* outputs, Real* deltas, int rows, int units,
                              Matrices<Real> bias_gradients, bool add) {
  constexpr int kWarps = kBlock / kWarp;
  __shared__ Real of_warp[kWarps][kWarp];
  const int blocks_a_net = ((units - 1) / kWarp) + 1;
  const size_t net = blockIdx.x / blocks_a_net;
  const unsigned unit = (blockIdx.x % blocks_a_net * kWarp) + lane();
  const unsigned warp = threadIdx.x / kWarp;
  Real sum = 0;
  for (unsigned row = warp; unit < units && row < rows; row += kWarps) {
    const size_t i = (((net * rows) + row) * units) + unit;
    deltas[i] *= slope(activation, outputs[i]);
    sum += deltas[i];
  }
  of_warp[warp][lane()] = sum;
  __syncthreads();
  if (warp != 0 || unit >= units || bias_gradients.values == nullptr) return;
  for (int other = 1; other < kWarps; ++other) sum += of_warp[other][lane()];
  Real& gradient = bias_gradients.values[(net * bias_gradients.stride) + unit];
  gradient = add ? gradient + sum : sum;
}

// Launches visit(row, its outputs) with a warp for each row.
template <class Real, class Visit>
void launch_for_output_rows(CudaDevice& device, const Real* outputs, int rows, int width, Visit visit) {
  launch_for_each(device, static_cast<size_t>(rows) * kWarp, [=] __device__(unsigned thread) {
    const size_t row = thread / kWarp;
    visit(row, OutputRow<Real>{outputs + (row * width), width, kWarp});
  });
}

// Launches take(net, mean loss), and clears the sums [nets][slots] for the next use.
template <class Take>
void launch_for_mean_losses(CudaDevice& device, double* sums, int nets, int slots, int samples, Take take) {
  launch_for_each(device, static_cast<size_t>(nets) * kWarp, [=] __device__(unsigned thread) {
    const size_t net = thread / kWarp;
    double sum = 0;
    for (int slot = lane(); slot < slots; slot += kWarp) {
      sum += sums[(net * slots) + slot];
      sums[(net * slots) + slot] = 0;
    }
    sum = warp_sum(sum);
    if (lane() == 0) take(net, sum / samples);
  });
}

// The scratch memory of a pass, and its steps. All members are public, as nvcc asks of those with lambdas.
template <class Real>
struct Pass {
  Blas& blas;
  const NetShape& shape;
  int max_rows;
  int max_nets;
  Real* values[kMaxLayers + 1] = {};  // [nets][rows][width]: each layer's inputs, then the outputs
  Real* deltas[kMaxLayers + 1] = {};  // likewise; the last holds the targets at first
  Real* gradients = nullptr;          // [nets][parameters]
  AdamStep<Real>* adam_steps = nullptr;
  double* loss_sums = nullptr;  // [nets][max_rows]
  bool* any_training = nullptr;

  // The group and tile at hand.
  int nets = 0;
  int rows = 0;

  Pass(Blas& blas_to_use, const NetShape& net_shape, int all_nets, int all_rows, bool trains)
      : blas(blas_to_use), shape(net_shape) {
    constexpr int64_t kMaxRows = 4096;
    constexpr int64_t kMaxNets = 4096;
    constexpr int64_t kValuesInPass = int64_t{1} << 24;
    const int64_t width = std::reduce(shape.widths, shape.widths + shape.layers + 1, int64_t{1});
    max_rows = std::clamp<int64_t>(kValuesInPass / width, 1, std::min<int64_t>(all_rows, kMaxRows));
    const int64_t of_net = (width * max_rows) + (trains ? shape.parameters() : 0);
    max_nets = std::clamp<int64_t>(kValuesInPass / of_net, 1, std::min<int64_t>(all_nets, kMaxNets));
    const size_t slots = static_cast<size_t>(max_nets) * max_rows;
    device().carve([&](Carver& carver) {
      for (int layer = trains ? 0 : 1; layer <= shape.layers; ++layer) {
        carver.take(values[layer], slots * shape.widths[layer]);
        if (trains && layer > 0) carver.take(deltas[layer], slots * shape.widths[layer]);
      }
      carver.take(gradients, trains ? static_cast<size_t>(max_nets) * shape.parameters() : 0);
      carver.take(adam_steps, max_nets);
      carver.take(loss_sums, slots);
      carver.take(any_training, 1);
    });
    device().fill_bytes(loss_sums, 0, slots * sizeof(double));
  }

  [[nodiscard]] CudaDevice& device() const { return blas.device(); }
  [[nodiscard]] int64_t tile_values(int layer) const { return int64_t{rows} * shape.widths[layer]; }

  template <class Visit>
  void for_each_group(int all_nets, Visit visit) {
    for (int first = 0; first < all_nets; first += nets) {
      nets = std::min(max_nets, all_nets - first);
      visit(static_cast<size_t>(first));
    }
  }

  template <class Visit>
  void for_each_tile(int all_rows, Visit visit) {
    for (int first = 0; first < all_rows; first += rows) {
      rows = std::min(max_rows, all_rows - first);
      visit(first);
    }
  }

  // Copies each member's samples from `position` of its order on.
  void gather(const Samples<Real>& samples, const Member* members, bool shuffle, int position) const {
    const size_t inputs = shape.inputs();
    const size_t outputs = shape.outputs();
    const int tile = rows;
    Real* features = values[0];
    Real* targets = deltas[shape.layers];
    launch_for_each(device(), static_cast<size_t>(nets) * rows * kWarp, [=] __device__(unsigned thread) {
      const size_t slot = thread / kWarp;
      const Member& member = members[slot / tile];
      const SampleOrder order(shuffle, member.seed, member.epochs, samples.count);
      const size_t sample = order[position + static_cast<int>(slot % tile)];
#pragma unroll 8
      for (size_t i = lane(); i < inputs; i += kWarp)
        features[(slot * inputs) + i] = __ldg(samples.inputs + (sample * inputs) + i);
      for (size_t i = lane(); i < outputs; i += kWarp)
        targets[(slot * outputs) + i] = samples.targets[(sample * outputs) + i];
    });
  }

  void forward(const Real* weights, Matrices<const Real> inputs) const {
    const size_t parameters = shape.parameters();
    for (int layer = 0; layer < shape.layers; ++layer) {
      const int units = shape.widths[layer + 1];
      const int64_t of_net = tile_values(layer + 1);
      Real* sums = values[layer + 1];
      blas.multiply<Real>({nets, rows, units, shape.widths[layer]}, inputs,
                          {weights + shape.offsets[layer], shape.parameters(), true}, {sums, of_net});
      const Real* biases = shape.biases ? weights + shape.bias_offset(layer) : nullptr;
      const Activation activation = shape.activations[layer];
      launch_for_each(device(), nets * of_net, [=] __device__(unsigned i) {
        const Real bias = biases != nullptr ? biases[(i / of_net * parameters) + (i % units)] : 0;
        sums[i] = unit_output(activation, sums[i] + bias);
      });
      inputs = {sums, of_net};
    }
  }

  // Adds to the loss sums. Where there are deltas, writes `scale` times the derivatives by the outputs.
  void compare(Matrices<const Real> targets, Real scale) const {
    const int width = shape.outputs();
    launch_for_output_rows(
        device(), values[shape.layers], nets * rows, width,
        [=, loss = shape.loss, tile = rows, slots = max_rows, sums = loss_sums,
         derivatives = deltas[shape.layers]] __device__(size_t slot, OutputRow<Real> outputs) {
      const size_t net = slot / tile;
      const size_t row = slot % tile;
      const Real* own_targets = targets.values + (net * targets.stride) + (row * width);
      const Real sum =
          warp_sum(outputs.compare(loss, own_targets, Real{1} / width, [&](int i, Real gradient) {
        if (derivatives != nullptr) derivatives[(slot * width) + i] = scale * gradient;
      }));
      if (lane() == 0) sums[(net * slots) + row] += sum;
    });
  }

  void write_predictions(Matrices<Real> predictions) const {
    const int width = shape.outputs();
    launch_for_output_rows(
        device(), values[shape.layers], nets * rows, width,
        [=, loss = shape.loss, tile = rows] __device__(size_t slot, OutputRow<Real> outputs) {
      outputs.write_predictions(
          loss, predictions.values + (slot / tile * predictions.stride) + (slot % tile * width));
    });
  }

  // Sets the gradients to those of the tile, or adds these.
  void backward(const Real* weights, bool add) const {
    const int parameters = shape.parameters();
    for (int layer = shape.layers - 1; layer >= 0; --layer) {
      const int inputs = shape.widths[layer];
      const int units = shape.widths[layer + 1];
      Real* own = deltas[layer + 1];
      device().launch(deltas_kernel<Real>, {nets * (((units - 1) / kWarp) + 1)}, shape.activations[layer],
                      values[layer + 1], own, rows, units,
                      {shape.biases ? gradients + shape.bias_offset(layer) : nullptr, parameters}, add);
      blas.multiply<Real>({nets, units, inputs, rows}, {own, tile_values(layer + 1), true},
                          {values[layer], tile_values(layer)}, {gradients + shape.offsets[layer], parameters},
                          add);
      if (layer == 0) break;
      blas.multiply<Real>({nets, rows, inputs, units}, {own, tile_values(layer + 1)},
                          {weights + shape.offsets[layer], parameters}, {deltas[layer], tile_values(layer)});
    }
  }

  // Members that rest have been through the pass too, but do not change.
  void descend(const Schedule& schedule, const Ensemble<Real>& group) const {
    const unsigned parameters = shape.parameters();
    AdamStep<Real>* steps = adam_steps;
    const Real* gradient = gradients;
    if (schedule.optimizer == Optimizer::adam) {
      launch_for_each(device(), nets, [=] __device__(unsigned net) {
        if (is_training(group.members[net], schedule)) steps[net] = next_adam_step<Real>(group.members[net]);
      });
    }
    launch_for_each(device(), static_cast<size_t>(nets) * parameters, [=] __device__(unsigned i) {
      const Member& member = group.members[i / parameters];
      if (!is_training(member, schedule)) return;
      if (schedule.optimizer == Optimizer::adam) {
        steps[i / parameters].apply(gradient[i], group.weights[i], group.first_moments[i],
                                    group.second_moments[i]);
      } else {
        const SgdStep<Real> step = {static_cast<Real>(member.rate), static_cast<Real>(schedule.momentum)};
        step.apply(gradient[i], group.weights[i], group.first_moments[i]);
      }
    });
  }

  // Returns whether any member goes on.
  bool run_epoch(const Schedule& schedule, const Ensemble<Real>& group, const Samples<Real>& samples,
                 double* losses) {
    for (int first = 0, batch = 0; first < samples.count; first += batch) {
      batch = std::min(schedule.batch, samples.count - first);
      for_each_tile(batch, [&](int done) {
        gather(samples, group.members, schedule.shuffle, first + done);
        forward(group.weights, {values[0], tile_values(0)});
        compare({deltas[shape.layers], tile_values(shape.layers)}, Real{1} / batch);
        backward(group.weights, done > 0);
      });
      descend(schedule, group);
    }
    bool* goes_on = any_training;
    device().fill_bytes(goes_on, 0, sizeof(bool));
    const auto finish = [=] __device__(size_t net, double loss) {
      Member& member = group.members[net];
      if (is_training(member, schedule)) finish_epoch(member, loss);
      if (is_training(member, schedule)) *goes_on = true;
      losses[net] = member.loss;
    };
    launch_for_mean_losses(device(), loss_sums, nets, max_rows, samples.count, finish);
    return device().read(goes_on);
  }

  void train(const Training<Real>& training, const Ensemble<Real>& group, double* losses) {
    const size_t stride = training.ensemble.count;
    int done = 0;
    for (bool goes_on = true; goes_on && done < training.epochs; ++done)
      goes_on = run_epoch(training.schedule, group, training.samples, losses + (done * stride));
    if (done == training.epochs) return;
    launch_for_each(device(), static_cast<size_t>(training.epochs - done) * nets, [=] __device__(unsigned i) {
      losses[((done + (i / group.count)) * stride) + (i % group.count)] = group.members[i % group.count].loss;
    });
  }

  // Runs the group on every tile of the samples, and calls use(the tile's first sample) after each.
  template <class Use>
  void infer(const Real* weights, const Samples<Real>& samples, Use use) {
    for_each_tile(samples.count, [&](size_t first) {
      forward(weights, {samples.inputs + (first * shape.inputs()), 0});
      use(first);
    });
  }

  void write_fitness(int samples, Real* fitness) const {
    launch_for_mean_losses(
        device(), loss_sums, nets, max_rows, samples,
        [=] __device__(size_t net, double loss) { fitness[net] = fitness_of(static_cast<Real>(loss)); });
  }
};

// These two have a block for each individual.
template <class Real>
__global__ void trials_kernel(Succession<Real> step, int parameters) {
  const Trial<Real> trial(step.rules, step.generation, blockIdx.x, parameters, step.genes, step.fitness);
  Real* genes = step.next_genes + (size_t{blockIdx.x} * parameters);
  for (unsigned i = threadIdx.x; i < parameters; i += blockDim.x) genes[i] = trial.gene(i);
}

template <class Real>
__global__ void selection_kernel(Succession<Real> step, int parameters) {
  const auto individual = static_cast<int>(blockIdx.x);
  if (!is_elite(step.rules, step.fitness, individual) &&
      trial_survives(step.rules, step.next_fitness[individual], step.fitness[individual]))
    return;
  const size_t start = size_t{blockIdx.x} * parameters;
  for (unsigned i = threadIdx.x; i < parameters; i += blockDim.x)
    step.next_genes[start + i] = step.genes[start + i];
  __syncthreads();
  if (threadIdx.x == 0) step.next_fitness[individual] = step.fitness[individual];
}

}  // namespace

template <class Real>
void train_by_layers(Blas& blas, const NetShape& shape, const Training<Real>& training) {
  const Ensemble<Real>& all = training.ensemble;
  Pass<Real> pass(blas, shape, all.count, training.schedule.batch, true);
  pass.for_each_group(all.count, [&](size_t first) {
    const size_t start = first * shape.parameters();
    const Ensemble<Real> group = {pass.nets, all.members + first, all.weights + start,
                                  all.first_moments + start,
                                  all.second_moments != nullptr ? all.second_moments + start : nullptr};
    pass.train(training, group, training.losses + first);
  });
}

template <class Real>
void predict_by_layers(Blas& blas, const NetShape& shape, const Inference<Real>& inference) {
  const int64_t of_net = int64_t{inference.samples.count} * shape.outputs();
  Pass<Real> pass(blas, shape, inference.nets, inference.samples.count, false);
  pass.for_each_group(inference.nets, [&](size_t net) {
    pass.infer(inference.weights + (net * shape.parameters()), inference.samples, [&](size_t sample) {
      pass.write_predictions({inference.results + (net * of_net) + (sample * shape.outputs()), of_net});
    });
  });
}

template <class Real>
void evaluate_by_layers(Blas& blas, const NetShape& shape, const Inference<Real>& inference) {
  const Samples<Real>& samples = inference.samples;
  Pass<Real> pass(blas, shape, inference.nets, samples.count, false);
  pass.for_each_group(inference.nets, [&](size_t net) {
    pass.infer(inference.weights + (net * shape.parameters()), samples,
               [&](size_t sample) { pass.compare({samples.targets + (sample * shape.outputs()), 0}, 1); });
    pass.write_fitness(samples.count, inference.results + net);
  });
}

template <class Real>
void evolve_by_layers(Blas& blas, const NetShape& shape, const Succession<Real>& succession,
                      const Samples<Real>& samples) {
  const int individuals = succession.rules.individuals;
  blas.device().launch(trials_kernel<Real>, {individuals}, succession, shape.parameters());
  evaluate_by_layers<Real>(blas, shape,
                           {succession.next_genes, individuals, samples, succession.next_fitness});
  blas.device().launch(selection_kernel<Real>, {individuals}, succession, shape.parameters());
}

template void train_by_layers(Blas&, const NetShape&, const Training<float>&);
template void train_by_layers(Blas&, const NetShape&, const Training<double>&);
template void predict_by_layers(Blas&, const NetShape&, const Inference<float>&);
template void predict_by_layers(Blas&, const NetShape&, const Inference<double>&);
template void evaluate_by_layers(Blas&, const NetShape&, const Inference<float>&);
template void evaluate_by_layers(Blas&, const NetShape&, const Inference<double>&);
template void evolve_by_layers(Blas&, const NetShape&, const Succession<float>&, const Samples<float>&);
template void evolve_by_layers(Blas&, const NetShape&, const Succession<double>&, const Samples<double>&);

}  // namespace cellsplit
