// Takes chunks of samples through a net as matrix products, with vectors across samples.
#pragma once

#include <array>

#include "common/mlp_random.hpp"
#include "cpu/mlp/vectors.hpp"

namespace cellsplit::CELLSPLIT_SET {

constexpr int kChunk = 192;  // samples; a multiple of the rows in Eigen's innermost kernel

template <class Real>
using Matrix = Eigen::Map<Eigen::Matrix<Real, Eigen::Dynamic, Eigen::Dynamic>>;

// sum += left * right, in tiles that do not depend on the threads, and that Eigen packs on the stack.
template <class Real, class Left, class Right>
void add_product(const Host* team, Matrix<Real> sum, const Left& left, const Right& right) {
  constexpr Eigen::Index kRows = 96;
  constexpr Eigen::Index kColumns = 64;
  constexpr Eigen::Index kDepth = EIGEN_STACK_ALLOCATION_LIMIT / sizeof(Real) / kRows / 32 * 32;
  const Eigen::Index tiles_down = (sum.rows() + kRows - 1) / kRows;
  const Eigen::Index tiles = tiles_down * ((sum.cols() + kColumns - 1) / kColumns);
  for_each_task(team, tiles, sum.size() * left.cols() / tiles, [&](Eigen::Index tile, int /*worker*/) {
    const Eigen::Index row = tile % tiles_down * kRows;
    const Eigen::Index column = tile / tiles_down * kColumns;
    const Eigen::Index rows = std::min(kRows, sum.rows() - row);
    const Eigen::Index columns = std::min(kColumns, sum.cols() - column);
    for (Eigen::Index done = 0; done < left.cols(); done += kDepth) {
      const Eigen::Index depth = std::min(kDepth, left.cols() - done);
      sum.block(row, column, rows, columns).noalias() +=
          left.block(row, done, rows, depth) * right.block(done, column, depth, columns);
    }
  });
}

// Values and deltas are [unit][sample].
template <class Real>
class BatchPass {
 public:
  // `team` shares each product among its threads, unless it is null.
  BatchPass(Arena<Real>& arena, const NetShape& shape, int samples, const Host* team = nullptr)
      : shape_(shape), team_(team) {
    const size_t chunk = std::min(samples, kChunk);
    int widest = 0;
    for (int l = 0; l <= shape.layers; ++l) {
      values_[l] = arena.take(chunk * shape.widths[l]);
      if (l > 0) widest = std::max(widest, shape.widths[l]);
    }
    deltas_ = arena.take(chunk * widest);
    earlier_deltas_ = arena.take(chunk * widest);
  }

  // Takes the chunk at the positions from `begin`, and before `end`.
  void select(const Samples<Real>& samples, int begin, int end, const SampleOrder& order = {false, 0, 0, 0}) {
    count_ = std::min(kChunk, end - begin);
    targets_ = samples.targets;
    for (int s = 0; s < count_; ++s) chosen_[s] = order[begin + s];
    const size_t inputs = shape_.inputs();
    constexpr size_t kStrip = 16;  // inputs whose rows stay in the cache
    for (size_t strip = 0; strip < inputs; strip += kStrip) {
      for (int s = 0; s < count_; ++s) {
        const Real* sample = samples.inputs + (chosen_[s] * inputs);
        for (size_t i = strip; i < std::min(inputs, strip + kStrip); ++i)
          values_[0][(i * count_) + s] = sample[i];
      }
    }
  }

  void forward(const Real* weights) {
    for (int l = 0; l < shape_.layers; ++l) {
      Matrix<Real> sums = by_sample(values_[l + 1], l + 1);
      for (int unit = 0; unit < shape_.widths[l + 1]; ++unit) {
        std::fill_n(&sums(0, unit), count_, shape_.biases ? weights[shape_.bias_offset(l) + unit] : 0);
      }
      add_product(team_, sums, by_sample(values_[l], l), of_layer(weights, l));
      activate_all(shape_.activations[l], Values<Real>(sums.data(), sums.size()));
    }
  }

  // Fills predictions[sample][output].
  void write_predictions(Real* predictions) const {
    const int outputs = shape_.outputs();
    const bool softmax = shape_.loss == Loss::cross_entropy;
    for (int s = 0; s < count_; ++s) {
      const Real* values = values_[shape_.layers] + s;
      const Real log_sum = softmax ? log_sum_exp(values, outputs, count_) : 0;
      for (int i = 0; i < outputs; ++i) {
        *predictions++ = softmax ? std::exp(values[i * count_] - log_sum) : values[i * count_];
      }
    }
  }

  // Returns the sum of the losses, and leaves `scale` times their derivatives by the outputs.
  double compare(Real scale = 1) {
    const int outputs = shape_.outputs();
    const Real share = Real{1} / outputs;
    const bool softmax = shape_.loss == Loss::cross_entropy;
    double loss = 0;
    for (int s = 0; s < count_; ++s) {
      const Real* values = values_[shape_.layers] + s;
      const Real* targets = targets_ + (chosen_[s] * outputs);
      const Real log_sum = softmax ? log_sum_exp(values, outputs, count_) : 0;
      for (int i = 0; i < outputs; ++i) {
        const LossTerm<Real> term = softmax ? cross_entropy_term(values[i * count_], targets[i], log_sum)
                                            : squared_error_term(values[i * count_], targets[i], share);
        loss += term.loss;
        deltas_[(i * count_) + s] = scale * term.gradient;
      }
    }
    return loss;
  }

  // Follows compare().
  void add_gradient(const Real* weights, Real* gradient) {
    for (int l = shape_.layers - 1;; --l) {
      const Matrix<Real> deltas = by_sample(deltas_, l + 1);
      multiply_by_slopes(shape_.activations[l], values_[l + 1], deltas_, deltas.size());
      add_product(team_, of_layer(gradient, l), by_sample(values_[l], l).transpose(), deltas);
      for (int unit = 0; shape_.biases && unit < shape_.widths[l + 1]; ++unit) {
        gradient[shape_.bias_offset(l) + unit] += deltas.col(unit).sum();
      }
      if (l == 0) return;
      std::fill_n(earlier_deltas_, static_cast<size_t>(count_) * shape_.widths[l], 0);
      add_product(team_, by_sample(earlier_deltas_, l), deltas, of_layer(weights, l).transpose());
      std::swap(deltas_, earlier_deltas_);
    }
  }

 private:
  [[nodiscard]] Matrix<Real> by_sample(Real* values, int level) const {
    return {values, count_, shape_.widths[level]};
  }

  // A column for each output. One matrix type for reading and writing keeps Eigen's code small.
  [[nodiscard]] Matrix<Real> of_layer(const Real* parameters, int l) const {
    return {const_cast<Real*>(parameters) + shape_.offsets[l], shape_.widths[l], shape_.widths[l + 1]};
  }

  const NetShape& shape_;
  const Host* team_;
  std::array<Real*, kMaxLayers + 1> values_{};
  Real* deltas_;
  Real* earlier_deltas_;
  int count_ = 0;
  std::array<size_t, kChunk> chosen_{};
  const Real* targets_ = nullptr;
};

template <class Real>
class BatchTrainer {
 public:
  BatchTrainer(Arena<Real>& arena, const NetShape& shape, const Schedule& schedule, const Host* team)
      : schedule_(schedule),
        team_(team),
        parameters_(shape.parameters()),
        pass_(arena, shape, schedule.batch, team),
        gradient_(arena.take(parameters_)) {}

  void load(const Learner<Real>& member) {
    learner_ = member;
    std::fill_n(gradient_, parameters_, 0);
  }
  void store(const Learner<Real>& /*member*/) const {}  // it trains in place

  // Returns the sum of the samples' losses.
  double run_epoch(Member& member, const Samples<Real>& samples, const SampleOrder& order) {
    double loss = 0;
    for (int begin = 0; begin < samples.count; begin += schedule_.batch) {
      const int end = std::min(samples.count, begin + schedule_.batch);
      for (int chunk = begin; chunk < end; chunk += kChunk) {
        pass_.select(samples, chunk, end, order);
        pass_.forward(learner_.weights);
        loss += pass_.compare(Real{1} / (end - begin));
        pass_.add_gradient(learner_.weights, gradient_);
      }
      take_step<Real>(schedule_, member, [&](auto step) { update(step); });
    }
    return loss;
  }

 private:
  // Also clears the gradient.
  template <class Step>
  void update(Step shared_step) {
    constexpr size_t kPart = 4096;
    constexpr size_t kProductsPerUpdate = 16;
    for_each_task(team_, (parameters_ + kPart - 1) / kPart, kPart * kProductsPerUpdate,
                  [&](size_t part, int /*worker*/) {
      const Step step = shared_step;  // locals, which the stores below cannot alias
      const Learner<Real> learner = learner_;
      Real* gradient = gradient_;
      const size_t end = std::min(parameters_, (part + 1) * kPart);
#pragma omp simd
      for (size_t i = part * kPart; i < end; ++i) {
        learner.apply(step, i, gradient[i]);
        gradient[i] = 0;
      }
    });
  }

  const Schedule& schedule_;
  const Host* team_;
  size_t parameters_;
  BatchPass<Real> pass_;
  Real* gradient_;
  Learner<Real> learner_{};
};

}  // namespace cellsplit::CELLSPLIT_SET
