// A net in a block's shared memory, and its forward pass over a tile of samples.
//
// Shared memory holds planes of parameters (the weights, then what the optimizer needs), and then a row for
// each sample of the tile: every layer's inputs, the outputs, and the deltas of all but the first of these.
// A bias is one more weight, on an input of 1. Zeros pad a unit's weights to an odd number of packs, so that
// neighboring units use different banks.
#pragma once

#include <optional>

#include "cuda/mlp_math.cuh"

namespace cellsplit {

// Divides by multiplying. Exact while dividend × divisor is below 2^31.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int divisor) : factor_(((1U << 31) / divisor) + 1) {}
  [[nodiscard]] __device__ int quotient(int dividend) const {
    return static_cast<int>(__umulhi(2 * dividend, factor_));
  }

 private:
  unsigned factor_;
};

constexpr int kMaxNetThreads = 512;
constexpr int kRowsAtOnce = 4;  // samples that share a load of weights

// Sizes and places count packs.
struct BlockLayout {
  struct alignas(16) Layer {
    int packs;    // of a unit's weights, and of the inputs
    int weights;  // in a plane
    int inputs;   // in a row
    int outputs;
    int units;
    Divisor by_packs;
    Divisor by_units;
    uint8_t forward_shift;  // 2^shift lanes share a sum
    uint8_t backward_shift;
    Activation activation;
    Activation input_activation;
  };

  Layer layers[kMaxLayers + 1];  // the last holds only the outputs
  int layer_count;
  int plane;
  int planes;
  int row;
  int rows;
  int to_deltas;  // from a layer's inputs
  int output_shift;
  int threads;

  [[nodiscard]] size_t bytes() const {
    return ((static_cast<size_t>(plane) * planes) + (static_cast<size_t>(row) * rows)) * sizeof(Pack<float>) +
           (layer_count * sizeof(Layer));
  }
  [[nodiscard]] CudaDevice::Shape launch_shape(int blocks) const { return {blocks, threads, bytes()}; }
};

struct TileRequest {
  int planes;
  int rows;         // fewer will do
  bool row_by_row;  // else the rows are a multiple of kRowsAtOnce
};

constexpr TileRequest kInferenceTile = {.planes = 1, .rows = 64, .row_by_row = false};

// Nothing if the net does not fit.
template <class Real>
std::optional<BlockLayout> lay_out_block(const CudaDevice& device, const NetShape& shape,
                                         TileRequest request);

// Calls body(item, part, exists) on 2^shift lanes for each item, in whole warps.
template <class Body>
__device__ void for_each_shared_item(int items, int shift, Body body) {
  for (auto i = static_cast<int>(threadIdx.x); i - lane() < items << shift; i += blockDim.x)
    body(min(i >> shift, items - 1), i & ((1 << shift) - 1), i >> shift < items);
}

template <class Real>
class BlockNet {
 public:
  // Clears the shared memory, apart from the inputs of the biases.
  __device__ BlockNet(const NetShape& shape, const BlockLayout& layout) : shape_(shape), layout_(layout) {
    const int packs = (layout.plane * layout.planes) + (layout.row * layout.rows);
    for (unsigned i = threadIdx.x; i < packs; i += blockDim.x) plane(0)[i] = {};
    for (unsigned layer = threadIdx.x; layer < shape.layers; layer += blockDim.x)
      layers()[layer] = layout.layers[layer];
    __syncthreads();
    for (int layer = 0; shape.biases && layer < shape.layers; ++layer) {
      for (unsigned row = threadIdx.x; row < layout.rows; row += blockDim.x)
        reals(inputs(row, layer))[shape.widths[layer]] = 1;
    }
  }

  // A copy of the layout's, after the rows. The compiler would fetch a kernel parameter again inside each
  // loop.
  [[nodiscard]] __device__ BlockLayout::Layer* layers() const {
    return reinterpret_cast<BlockLayout::Layer*>(row_start(layout_.rows));
  }

  __device__ static Real* reals(Pack<Real>* packs) { return reinterpret_cast<Real*>(packs); }

  [[nodiscard]] __device__ Pack<Real>* plane(int number) const {
    return dynamic_shared<Real>() + (number * layout_.plane);
  }
  [[nodiscard]] __device__ Pack<Real>* row_start(int row) const {
    return plane(layout_.planes) + (row * layout_.row);
  }
  [[nodiscard]] __device__ Pack<Real>* inputs(int row, int layer) const {
    return row_start(row) + layout_.layers[layer].inputs;
  }
  // The derivatives of the loss by the sums that gave those inputs.
  [[nodiscard]] __device__ Pack<Real>* deltas(int row, int layer) const {
    return inputs(row, layer) + layout_.to_deltas;
  }

  // Shares out visit(index among a member's parameters, index in a plane).
  template <class Visit>
  __device__ void for_each_parameter(Visit visit) const {
    for (int layer = 0; layer < shape_.layers; ++layer) {
      const int width = shape_.widths[layer];
      const int count = width * shape_.widths[layer + 1];
      const BlockLayout::Layer& place = layout_.layers[layer];
      for (int i = threadIdx.x; i < shape_.offsets[layer + 1] - shape_.offsets[layer]; i += blockDim.x) {
        const int unit = i < count ? i / width : i - count;
        const int input = i < count ? i % width : width;
        visit(shape_.offsets[layer] + i,
              ((place.weights + (unit * place.packs)) * Pack<Real>::kSize) + input);
      }
    }
  }

  // Puts sample_of(row) into each of the first rows. Targets wait in the place of the outputs' deltas.
  template <class SampleOf>
  __device__ void stage(const Samples<Real>& samples, int rows, SampleOf sample_of) const {
    const int features = shape_.inputs();
    const int targets = samples.targets != nullptr ? shape_.outputs() : 0;
    __syncthreads();
    for (int i = threadIdx.x; i < rows * (features + targets); i += blockDim.x) {
      const int row = i / (features + targets);
      const int column = i % (features + targets);
      const size_t sample = sample_of(row);
      if (column < features) {
        reals(inputs(row, 0))[column] = samples.inputs[(sample * features) + column];
      } else if (samples.targets != nullptr) {
        reals(deltas(row, shape_.layers))[column - features] =
            samples.targets[(sample * targets) + column - features];
      }
    }
    __syncthreads();
  }

  // Rounds `rows` up to a multiple of kRows.
  template <int kRows>
  __device__ void forward(int first_row, int rows) const {
    for (int layer = 0; layer < shape_.layers; ++layer) {
      const BlockLayout::Layer place = layers()[layer];
      const int units = place.units;
      const int lanes = 1 << place.forward_shift;
      const int items = (rows + kRows - 1) / kRows * units;
      for_each_shared_item(items, place.forward_shift, [&](int item, int part, bool exists) {
        const int group = kRows == 1 ? 0 : place.by_units.quotient(item);
        const int unit = item - (group * units);
        const int row = first_row + (group * kRows);
        const Pack<Real>* weights = plane(0) + place.weights + (unit * place.packs);
        const Pack<Real>* values = row_start(row) + place.inputs;
        Pack<Real> sums[kRows] = {};
#pragma unroll 2
        for (int i = part; i < place.packs; i += lanes) {
          const Pack<Real> weight = weights[i];
          for (int r = 0; r < kRows; ++r)
            sums[r].add_product(weight, Pack<Real>(values[(r * layout_.row) + i]));
        }
        for (int r = 0; r < kRows; ++r) {
          const Real output = unit_output(place.activation, warp_sum(sums[r].sum(), lanes));
          if (exists && part == 0) reals(row_start(row + r) + place.outputs)[unit] = output;
        }
      });
      __syncthreads();
    }
  }

  // Shares out visit(row, its outputs).
  template <class Visit>
  __device__ void for_each_output_row(int first_row, int rows, Visit visit) const {
    for_each_shared_item(rows, layout_.output_shift, [&](int item, int /*part*/, bool exists) {
      const int row = first_row + item;
      visit(row, OutputRow<Real>{reals(inputs(row, shape_.layers)), exists ? shape_.outputs() : 0,
                                 1 << layout_.output_shift});
    });
  }

  // Replaces the targets by the deltas of `scale` times the loss. Returns this thread's part of the loss.
  [[nodiscard]] __device__ double compare(int first_row, int rows, Real output_share, Real scale) const {
    const Activation activation = shape_.activations[shape_.layers - 1];
    double loss = 0;
    for_each_output_row(first_row, rows, [&](int row, const OutputRow<Real>& outputs) {
      Real* targets = reals(deltas(row, shape_.layers));
      loss += outputs.compare(shape_.loss, targets, output_share, [&](int i, Real gradient) {
        targets[i] = scale * gradient * slope(activation, outputs.outputs[i]);
      });
    });
    return loss;
  }

 private:
  const NetShape& shape_;
  const BlockLayout& layout_;
};

}  // namespace cellsplit
