// Training and prediction with a block for each net. Parameters and moments stay in shared memory through all
// epochs.

#include <algorithm>
#include <bit>

#include "common/mlp_random.hpp"
#include "cuda/mlp_block.cuh"
#include "cuda/mlp_paths.cuh"

namespace cellsplit {
namespace {

// Spare threads share the sums, as long as each keeps a few terms.
uint8_t lane_shift(int sums, int terms, int threads) {
  constexpr int kFewestTerms = 3;
  const int lanes = std::clamp(std::min(threads / sums, terms / kFewestTerms), 1, kWarp);
  return std::bit_width(static_cast<unsigned>(lanes)) - 1;
}

void share_out_work(BlockLayout& layout, const NetShape& shape, int rows) {
  constexpr int kPacksAThread = 8;
  const int groups = (rows + kRowsAtOnce - 1) / kRowsAtOnce;
  const unsigned wanted = layout.plane * groups / kPacksAThread;
  layout.threads = std::clamp<int>(std::bit_ceil(wanted), kWarp, kMaxNetThreads);
  for (int layer = 0; layer < shape.layers; ++layer) {
    BlockLayout::Layer& place = layout.layers[layer];
    const int units = shape.widths[layer + 1];
    place.outputs = layout.layers[layer + 1].inputs;
    place.units = units;
    place.activation = shape.activations[layer];
    place.input_activation = layer > 0 ? shape.activations[layer - 1] : Activation::linear;
    place.by_packs = Divisor(place.packs);
    place.by_units = Divisor(units);
    place.forward_shift = lane_shift(groups * units, place.packs, layout.threads);
    place.backward_shift = lane_shift(rows * place.packs, units, layout.threads);
  }
  const unsigned lanes = std::clamp(std::min(shape.outputs(), layout.threads / rows), 1, kWarp);
  layout.output_shift = std::bit_width(lanes - 1);
}

// The planes after the weights are the moments, and then, if a batch takes several tiles, its gradient.
template <class Real>
class BlockTrainer {
 public:
  __device__ BlockTrainer(const NetShape& shape, const BlockLayout& layout, const Training<Real>& training)
      : shape_(shape),
        layout_(layout),
        training_(training),
        net_(shape, layout),
        member_(training.ensemble.members[blockIdx.x]),
        output_share_(Real{1} / shape.outputs()) {}

  template <bool kPerSample>
  __device__ void run() {
    for_each_state([](const Real& stored, Real& on_chip) { on_chip = stored; });
    for (int epoch = 0; epoch < training_.epochs; ++epoch) {
      if (is_training(member_, training_.schedule)) {
        const double loss = kPerSample ? learn_samples() : learn_batches();
        finish_epoch(member_, block_sum(loss) / training_.samples.count);
      }
      if (threadIdx.x == 0)
        training_.losses[(static_cast<size_t>(epoch) * gridDim.x) + blockIdx.x] = member_.loss;
    }
    __syncthreads();
    for_each_state([](Real& stored, const Real& on_chip) { stored = on_chip; });
    if (threadIdx.x == 0) training_.ensemble.members[blockIdx.x] = member_;
  }

 private:
  struct Tile {
    int first_row;
    int rows;
    bool opens_batch;
    bool closes_batch;
  };

  [[nodiscard]] __device__ bool is_adam() const { return training_.schedule.optimizer == Optimizer::adam; }

  template <class Visit>
  __device__ void for_each_state(Visit visit) const {
    const Ensemble<Real>& ensemble = training_.ensemble;
    const size_t start = size_t{blockIdx.x} * shape_.parameters();
    net_.for_each_parameter([&](int index, int place) {
      visit(ensemble.weights[start + index], net_.reals(net_.plane(0))[place]);
      visit(ensemble.first_moments[start + index], net_.reals(net_.plane(1))[place]);
      if (is_adam()) visit(ensemble.second_moments[start + index], net_.reals(net_.plane(2))[place]);
    });
  }

  __device__ void stage(int first, int rows) const {
    const SampleOrder order(training_.schedule.shuffle, member_.seed, member_.epochs,
                            training_.samples.count);
    net_.stage(training_.samples, rows, [&](int row) { return order[first + row]; });
  }

  // Each of these runs an epoch, and returns this thread's part of its loss.
  __device__ double learn_samples() {
    double loss = 0;
    for (int first = 0, rows = 0; first < training_.samples.count; first += rows) {
      rows = min(layout_.rows, training_.samples.count - first);
      stage(first, rows);
      for (int row = 0; row < rows; ++row) loss += learn<1>({row, 1, true, true}, 1);
    }
    return loss;
  }

  __device__ double learn_batches() {
    double loss = 0;
    for (int first = 0, batch = 0; first < training_.samples.count; first += batch) {
      batch = min(training_.schedule.batch, training_.samples.count - first);
      for (int done = 0, rows = 0; done < batch; done += rows) {
        rows = min(layout_.rows, batch - done);
        stage(first + done, rows);
        loss += learn<kRowsAtOnce>({0, rows, done == 0, done + rows == batch}, Real{1} / batch);
      }
    }
    return loss;
  }

  template <int kRows>
  __device__ double learn(Tile tile, Real sample_share) {
    net_.template forward<kRows>(tile.first_row, tile.rows);
    const double loss = net_.compare(tile.first_row, tile.rows, output_share_, sample_share);
    __syncthreads();
    for (int layer = shape_.layers - 1; layer > 0; --layer) {
      propagate(tile, layer);
      __syncthreads();
    }
    descend(tile);
    __syncthreads();
    return loss;
  }

  // From the deltas of a layer's units to those of its inputs.
  __device__ void propagate(Tile tile, int layer) const {
    const BlockLayout::Layer place = net_.layers()[layer];
    const int lanes = 1 << place.backward_shift;
    for_each_shared_item(tile.rows * place.packs, place.backward_shift, [&](int item, int part, bool exists) {
      const int nth = place.by_packs.quotient(item);
      const int pack = item - (nth * place.packs);
      Pack<Real>* row = net_.row_start(tile.first_row + nth);
      const Real* deltas = net_.reals(row + place.outputs + layout_.to_deltas);
      const Pack<Real>* weights = net_.plane(0) + place.weights + pack;
      Pack<Real> sums = {};
#pragma unroll 2
      for (int unit = part; unit < place.units; unit += lanes)
        sums.add_product(deltas[unit], Pack<Real>(weights[unit * place.packs]));
      for (int distance = lanes / 2; distance > 0; distance /= 2) {
        for (Real& sum : sums.values) sum += __shfl_xor_sync(kFullWarp, sum, distance);
      }
      apply_slopes(place.input_activation, Pack<Real>(row[place.inputs + pack]), sums);
      if (exists && part == 0) row[place.inputs + layout_.to_deltas + pack] = sums;
    });
  }

  // Shares out take(place in a plane, gradient of the batch so far).
  template <class Take>
  __device__ void for_each_gradient(Tile tile, Take take) const {
    for (int layer = 0; layer < shape_.layers; ++layer) {
      const BlockLayout::Layer place = net_.layers()[layer];
      const Real* deltas = net_.reals(net_.row_start(tile.first_row) + place.outputs + layout_.to_deltas);
      const Pack<Real>* values = net_.row_start(tile.first_row) + place.inputs;
      for (int item = threadIdx.x; item < place.units * place.packs; item += blockDim.x) {
        const int unit = place.by_packs.quotient(item);
        const int pack = item - (unit * place.packs);
        Pack<Real> gradient = {};
        if (!tile.opens_batch) gradient = net_.plane(layout_.planes - 1)[place.weights + item];
        for (int row = 0; row < tile.rows; ++row) {
          gradient.add_product(deltas[(row * layout_.row * Pack<Real>::kSize) + unit],
                               Pack<Real>(values[(row * layout_.row) + pack]));
        }
        take(place.weights + item, gradient);
      }
    }
  }

  __device__ void descend(Tile tile) {
    if (!tile.closes_batch) {
      for_each_gradient(tile, [&](int place, const Pack<Real>& gradient) {
        net_.plane(layout_.planes - 1)[place] = gradient;
      });
    } else if (is_adam()) {
      update(tile, next_adam_step<Real>(member_));
    } else {
      update(tile,
             SgdStep<Real>{static_cast<Real>(member_.rate), static_cast<Real>(training_.schedule.momentum)});
    }
  }

  template <class Step>
  __device__ void update(Tile tile, Step step) const {
    for_each_gradient(tile, [&](int place, const Pack<Real>& gradient) {
      Pack<Real> weights = net_.plane(0)[place];
      Pack<Real> first = net_.plane(1)[place];
      if constexpr (std::is_same_v<Step, AdamStep<Real>>) {
        Pack<Real> second = net_.plane(2)[place];
        for (int i = 0; i < Pack<Real>::kSize; ++i) step.apply(gradient[i], weights[i], first[i], second[i]);
        net_.plane(2)[place] = second;
      } else {
        for (int i = 0; i < Pack<Real>::kSize; ++i) step.apply(gradient[i], weights[i], first[i]);
      }
      net_.plane(0)[place] = weights;
      net_.plane(1)[place] = first;
    });
  }

  const NetShape& shape_;
  const BlockLayout& layout_;
  const Training<Real>& training_;
  BlockNet<Real> net_;
  Member member_;
  Real output_share_;
};

template <class Real, bool kPerSample>
__global__ void __launch_bounds__(kMaxNetThreads)
    train_kernel(const __grid_constant__ NetShape shape, const __grid_constant__ BlockLayout layout,
                 const __grid_constant__ Training<Real> training) {
  BlockTrainer<Real>(shape, layout, training).template run<kPerSample>();
}

// Each net has `parts` blocks, which take turns with the tiles.
template <class Real>
__global__ void __launch_bounds__(kMaxNetThreads)
    predict_kernel(const __grid_constant__ NetShape shape, const __grid_constant__ BlockLayout layout,
                   const Inference<Real> inference, int parts) {
  const BlockNet<Real> net(shape, layout);
  const size_t number = blockIdx.x / parts;
  const size_t samples = inference.samples.count;
  const Real* weights = inference.weights + (number * shape.parameters());
  net.for_each_parameter([&](int index, int place) { net.reals(net.plane(0))[place] = weights[index]; });
  for (size_t first = blockIdx.x % parts * layout.rows; first < samples; first += parts * layout.rows) {
    const int rows = std::min<size_t>(layout.rows, samples - first);
    net.stage(inference.samples, rows, [&](int row) { return first + row; });
    net.template forward<kRowsAtOnce>(0, rows);
    net.for_each_output_row(0, rows, [&](int row, const OutputRow<Real>& outputs) {
      outputs.write_predictions(shape.loss,
                                inference.results + (((number * samples) + first + row) * shape.outputs()));
    });
  }
}

}  // namespace

template <class Real>
std::optional<BlockLayout> lay_out_block(const CudaDevice& device, const NetShape& shape,
                                         TileRequest request) {
  const size_t room = device.shared_bytes() - kStaticSharedBytes;
  if (shape.parameters() * sizeof(Real) > room) return std::nullopt;
  BlockLayout layout = {.layer_count = shape.layers, .planes = request.planes};
  for (int layer = 0; layer <= shape.layers; ++layer) {
    const int packs = packs_for<Real>(shape.widths[layer] + (shape.biases ? 1 : 0)) | 1;
    layout.layers[layer] = {.packs = packs, .weights = layout.plane, .inputs = layout.row};
    layout.row += packs;
    if (layer < shape.layers) layout.plane += packs * shape.widths[layer + 1];
  }
  layout.to_deltas = layout.row - layout.layers[0].packs;
  layout.row = (layout.row + layout.to_deltas) | 1;

  const int step = request.row_by_row ? 1 : kRowsAtOnce;
  layout.rows = (request.rows + step - 1) / step * step;
  while (layout.rows > 0 && layout.bytes() > room) layout.rows -= step;
  if (layout.rows == 0) return std::nullopt;
  share_out_work(layout, shape, request.row_by_row ? 1 : layout.rows);
  return layout;
}

template <class Real>
bool train_on_chip(CudaDevice& device, const NetShape& shape, const Training<Real>& training) {
  constexpr int kStagedSamples = 8;
  constexpr int kTileRows = 32;
  // A step of more products than this gains more from the whole device than it loses to launches.
  constexpr int64_t kMaxProducts = int64_t{1} << 22;
  const int batch = training.schedule.batch;
  if (int64_t{batch} * shape.parameters() > kMaxProducts) return false;

  const bool per_sample = batch == 1;
  TileRequest request = {
      .planes = training.schedule.optimizer == Optimizer::adam ? 3 : 2,
      .rows = per_sample ? std::min(training.samples.count, kStagedSamples) : std::min(batch, kTileRows),
      .row_by_row = per_sample};
  std::optional<BlockLayout> layout = lay_out_block<Real>(device, shape, request);
  if (layout && layout->rows < batch) {
    ++request.planes;
    layout = lay_out_block<Real>(device, shape, request);
  }
  if (!layout) return false;
  device.launch(per_sample ? train_kernel<Real, true> : train_kernel<Real, false>,
                layout->launch_shape(training.ensemble.count), shape, *layout, training);
  return true;
}

template <class Real>
bool predict_on_chip(CudaDevice& device, const NetShape& shape, const Inference<Real>& inference) {
  const std::optional<BlockLayout> layout = lay_out_block<Real>(device, shape, kInferenceTile);
  if (!layout) return false;
  const int tiles = ((inference.samples.count - 1) / layout->rows) + 1;
  const int parts = std::clamp(4 * device.multiprocessors() / inference.nets, 1, tiles);
  device.launch(predict_kernel<Real>, layout->launch_shape(inference.nets * parts), shape, *layout, inference,
                parts);
  return true;
}

template std::optional<BlockLayout> lay_out_block<float>(const CudaDevice&, const NetShape&, TileRequest);
template std::optional<BlockLayout> lay_out_block<double>(const CudaDevice&, const NetShape&, TileRequest);
template bool train_on_chip(CudaDevice&, const NetShape&, const Training<float>&);
template bool train_on_chip(CudaDevice&, const NetShape&, const Training<double>&);
template bool predict_on_chip(CudaDevice&, const NetShape&, const Inference<float>&);
template bool predict_on_chip(CudaDevice&, const NetShape&, const Inference<double>&);

}  // namespace cellsplit
