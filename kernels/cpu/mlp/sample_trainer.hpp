// Trains one sample at a time, with vectors across units.
#pragma once

#include <array>

#include "common/mlp_random.hpp"
#include "cpu/mlp/vectors.hpp"

namespace cellsplit::CELLSPLIT_SET {

// Works on a copy of a member in which each layer's longer side is contiguous, and padded with zeros to whole
// vectors. The padding of values and deltas is zero too, so that of the weights never learns.
template <class Real>
class SampleTrainer {
 public:
  SampleTrainer(Arena<Real>& arena, const NetShape& shape, const Schedule& schedule)
      : shape_(shape), schedule_(schedule) {
    for (int l = 0; l < shape.layers; ++l) {
      const int inputs = shape.widths[l];
      const int outputs = shape.widths[l + 1];
      Layer& layer = layers_[l];
      layer.row_per_input = outputs >= inputs;
      layer.rows = std::min(inputs, outputs);
      layer.columns = padded<Real>(std::max(inputs, outputs));
      layer.weights = size_;
      layer.biases = size_ + (layer.rows * layer.columns);
      size_ = layer.biases + padded<Real>(outputs);
    }
    copy_.weights = arena.take(size_);
    copy_.first_moments = arena.take(size_);
    copy_.second_moments = schedule.optimizer == Optimizer::adam ? arena.take(size_) : nullptr;
    for (int l = 0; l <= shape.layers; ++l) {
      values_[l] = arena.take(shape.widths[l]);
      deltas_[l] = arena.take(shape.widths[l]);
    }
  }

  void load(const Learner<Real>& member) {
    for (int l = 0; l <= shape_.layers; ++l) {
      std::fill_n(values_[l], padded<Real>(shape_.widths[l]), 0);
      std::fill_n(deltas_[l], padded<Real>(shape_.widths[l]), 0);
    }
    for_each_array(member, [&](const Real* flat, Real* copy) {
      std::fill_n(copy, size_, 0);
      for_each_parameter([&](size_t in_flat, size_t in_copy) { copy[in_copy] = flat[in_flat]; });
    });
  }

  void store(const Learner<Real>& member) const {
    for_each_array(member, [&](Real* flat, const Real* copy) {
      for_each_parameter([&](size_t in_flat, size_t in_copy) { flat[in_flat] = copy[in_copy]; });
    });
  }

  // Returns the sum of the samples' losses.
  double run_epoch(Member& member, const Samples<Real>& samples, const SampleOrder& order) {
    double loss = 0;
    for (int position = 0; position < samples.count; ++position) {
      const size_t sample = order[position];
      std::copy_n(samples.inputs + (sample * shape_.inputs()), shape_.inputs(), values_[0]);
      forward();
      loss += compare(samples.targets + (sample * shape_.outputs()));
      backward();
      take_step<Real>(schedule_, member, [&](auto step) { update(step); });
    }
    return loss;
  }

 private:
  static constexpr int kWidth = kLanes<Real>;
  using Vector = Values<Real, kWidth>;

  struct Layer {
    bool row_per_input;  // otherwise a row per output
    size_t rows, columns;
    size_t weights, biases;  // offsets in the copy
  };

  template <class Visit>
  void for_each_array(const Learner<Real>& member, const Visit& visit) const {
    visit(member.weights, copy_.weights);
    visit(member.first_moments, copy_.first_moments);
    if (copy_.second_moments != nullptr) visit(member.second_moments, copy_.second_moments);
  }

  template <class Visit>
  void for_each_parameter(const Visit& visit) const {
    size_t flat = 0;
    for (int l = 0; l < shape_.layers; ++l) {
      const Layer& layer = layers_[l];
      const size_t input_stride = layer.row_per_input ? layer.columns : 1;
      const size_t output_stride = layer.row_per_input ? 1 : layer.columns;
      for (int out = 0; out < shape_.widths[l + 1]; ++out) {
        for (int in = 0; in < shape_.widths[l]; ++in) {
          visit(flat++, layer.weights + (in * input_stride) + (out * output_stride));
        }
      }
      for (int out = 0; shape_.biases && out < shape_.widths[l + 1]; ++out) visit(flat++, layer.biases + out);
    }
  }

  // Several vectors at once hide the latency of each sum. Returns the first column that is left.
  template <int kVectors>
  size_t combine_columns(const Layer& layer, size_t column, const Real* factors, Real* sums) const {
    using Block = Values<Real, kVectors * kWidth>;
    for (; column + (kVectors * kWidth) <= layer.columns; column += kVectors * kWidth) {
      Real* weights = copy_.weights + layer.weights + column;
      typename Block::PlainObject sum = factors[0] * Block(weights);
      for (size_t row = 1; row < layer.rows; ++row)
        sum += factors[row] * Block(weights + (row * layer.columns));
      Block(sums + column) = sum;
    }
    return column;
  }

  [[gnu::flatten]] void combine_rows(const Layer& layer, const Real* factors, Real* sums) const {
    combine_columns<1>(layer, combine_columns<4>(layer, 0, factors, sums), factors, sums);
  }

  [[gnu::flatten]] void dot_rows(const Layer& layer, Real* factors, Real* sums) const {
    for (size_t row = 0; row < layer.rows; ++row) {
      Real* weights = copy_.weights + layer.weights + (row * layer.columns);
      typename Vector::PlainObject sum = Vector(weights) * Vector(factors);
      for (size_t column = kWidth; column < layer.columns; column += kWidth) {
        sum += Vector(weights + column) * Vector(factors + column);
      }
      sums[row] = sum.sum();
    }
  }

  [[gnu::flatten]] void forward() {
    for (int l = 0; l < shape_.layers; ++l) {
      const Layer& layer = layers_[l];
      Real* outputs = values_[l + 1];
      const int width = shape_.widths[l + 1];
      if (layer.row_per_input) {
        combine_rows(layer, values_[l], outputs);
      } else {
        dot_rows(layer, values_[l], outputs);
      }
      for (int unit = 0; unit < width; unit += kWidth) {
        Vector sums(outputs + unit);
        sums += Vector(copy_.weights + layer.biases + unit);
        activate_all(shape_.activations[l], sums);
      }
      if (shape_.activations[l] == Activation::sigmoid)
        std::fill(outputs + width, outputs + padded<Real>(width), 0);
    }
  }

  // Returns the loss, and leaves its derivatives by the outputs.
  Real compare(const Real* targets) {
    const int count = shape_.outputs();
    const Real* outputs = values_[shape_.layers];
    const bool softmax = shape_.loss == Loss::cross_entropy;
    const Real log_sum = softmax ? log_sum_exp(outputs, count) : 0;
    Real loss = 0;
    for (int i = 0; i < count; ++i) {
      const LossTerm<Real> term = softmax ? cross_entropy_term(outputs[i], targets[i], log_sum)
                                          : squared_error_term(outputs[i], targets[i], Real{1} / count);
      loss += term.loss;
      deltas_[shape_.layers][i] = term.gradient;
    }
    return loss;
  }

  void backward() {
    for (int l = shape_.layers - 1;; --l) {
      multiply_by_slopes(shape_.activations[l], values_[l + 1], deltas_[l + 1], shape_.widths[l + 1]);
      if (l == 0) return;
      if (layers_[l].row_per_input) {
        dot_rows(layers_[l], deltas_[l + 1], deltas_[l]);
      } else {
        combine_rows(layers_[l], deltas_[l + 1], deltas_[l]);
      }
    }
  }

  template <class Step>
  void update(Step step) {
    const Learner<Real> copy = copy_;
    const auto update_row = [&](size_t start, size_t columns, Real factor, const Real* by_column) {
      for (size_t column = 0; column < columns; column += kWidth) {
#pragma omp simd
        for (size_t lane = 0; lane < kWidth; ++lane) {
          copy.apply(step, start + column + lane, factor * by_column[column + lane]);
        }
      }
    };
    for (int l = 0; l < shape_.layers; ++l) {
      const Layer layer = layers_[l];
      const Real* by_row = layer.row_per_input ? values_[l] : deltas_[l + 1];
      const Real* by_column = layer.row_per_input ? deltas_[l + 1] : values_[l];
      for (size_t row = 0; row < layer.rows; ++row) {
        update_row(layer.weights + (row * layer.columns), layer.columns, by_row[row], by_column);
      }
      if (shape_.biases) update_row(layer.biases, shape_.widths[l + 1], 1, deltas_[l + 1]);
    }
  }

  const NetShape& shape_;
  const Schedule& schedule_;
  std::array<Layer, kMaxLayers> layers_{};
  size_t size_ = 0;
  Learner<Real> copy_{};
  std::array<Real*, kMaxLayers + 1> values_{};
  std::array<Real*, kMaxLayers + 1> deltas_{};
};

}  // namespace cellsplit::CELLSPLIT_SET
