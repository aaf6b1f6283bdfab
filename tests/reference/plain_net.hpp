// A multilayer perceptron by the textbook: one sample after another, in plain loops.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "cellsplit/mlp.h"

namespace cellsplit::test {

struct NetPlan {
  std::vector<int> widths;
  std::vector<cellsplit_activation> activations;
  cellsplit_loss loss = CELLSPLIT_SQUARED_ERROR;
  bool biases = true;

  [[nodiscard]] int layers() const { return static_cast<int>(widths.size()) - 1; }

  // Where a layer's parameters begin.
  [[nodiscard]] size_t offset(int layer) const {
    size_t sum = 0;
    for (int l = 0; l < layer; ++l) sum += static_cast<size_t>(widths[l] + (biases ? 1 : 0)) * widths[l + 1];
    return sum;
  }
  [[nodiscard]] size_t parameters() const { return offset(layers()); }
};

struct PlainSchedule {
  cellsplit_optimizer optimizer = CELLSPLIT_SGD;
  int batch = 1;
  double rate = 0.01;
  double momentum = 0;
};

// Inputs and targets are rows of a matrix, scaled already.
template <class Real>
class PlainNet {
 public:
  PlainNet(NetPlan plan, std::vector<Real> first_weights)
      : weights(std::move(first_weights)),
        plan_(std::move(plan)),
        gradient_(weights.size()),
        first_(weights.size()),
        second_(weights.size()) {
    for (const int width : plan_.widths) values_.emplace_back(width);
    deltas_ = values_;
  }

  // The outputs for one sample; probabilities for cross-entropy.
  const std::vector<Real>& predict(const Real* input) {
    std::copy_n(input, plan_.widths[0], values_[0].begin());
    for (int l = 0; l < plan_.layers(); ++l) {
      const int ins = plan_.widths[l];
      const int outs = plan_.widths[l + 1];
      const Real* matrix = &weights[plan_.offset(l)];
      for (int o = 0; o < outs; ++o) {
        Real sum = plan_.biases ? matrix[(outs * ins) + o] : 0;
        for (int i = 0; i < ins; ++i) sum += matrix[(o * ins) + i] * values_[l][i];
        values_[l + 1][o] = activate(plan_.activations[l], sum);
      }
    }
    if (plan_.loss == CELLSPLIT_CROSS_ENTROPY) softmax(values_.back());
    return values_.back();
  }

  double mean_loss(const std::vector<Real>& inputs, const std::vector<Real>& targets) {
    const size_t samples = inputs.size() / plan_.widths[0];
    double sum = 0;
    for (size_t s = 0; s < samples; ++s)
      sum += forward(&inputs[s * plan_.widths[0]], &targets[s * plan_.widths.back()]);
    return sum / static_cast<double>(samples);
  }

  // Takes the samples in order, and returns the mean of their losses before their steps.
  double train_epoch(const std::vector<Real>& inputs, const std::vector<Real>& targets,
                     const PlainSchedule& schedule) {
    const size_t samples = inputs.size() / plan_.widths[0];
    double sum = 0;
    for (size_t begin = 0; begin < samples; begin += schedule.batch) {
      const size_t end = std::min(samples, begin + schedule.batch);
      for (size_t s = begin; s < end; ++s) {
        sum += forward(&inputs[s * plan_.widths[0]], &targets[s * plan_.widths.back()]);
        backward();
      }
      step(schedule, 1 / static_cast<Real>(end - begin));
    }
    return sum / static_cast<double>(samples);
  }

  std::vector<Real> weights;

 private:
  static Real activate(cellsplit_activation activation, Real x) {
    if (activation == CELLSPLIT_SIGMOID) return 1 / (1 + std::exp(-x));
    if (activation == CELLSPLIT_TANH) return std::tanh(x);
    return activation == CELLSPLIT_RELU ? std::max<Real>(x, 0) : x;
  }

  static Real slope(cellsplit_activation activation, Real y) {
    if (activation == CELLSPLIT_SIGMOID) return y * (1 - y);
    if (activation == CELLSPLIT_TANH) return 1 - (y * y);
    return activation == CELLSPLIT_RELU && y <= 0 ? 0 : 1;
  }

  static void softmax(std::vector<Real>& values) {
    const Real largest = *std::ranges::max_element(values);
    Real sum = 0;
    for (Real& value : values) sum += value = std::exp(value - largest);
    for (Real& value : values) value /= sum;
  }

  // Returns the sample's loss, and leaves its derivatives by the outputs in the last deltas.
  double forward(const Real* input, const Real* target) {
    const std::vector<Real>& output = predict(input);
    const auto outputs = static_cast<Real>(output.size());
    double loss = 0;
    for (size_t o = 0; o < output.size(); ++o) {
      const Real error = output[o] - target[o];
      if (plan_.loss == CELLSPLIT_CROSS_ENTROPY) {
        loss -= target[o] == 0 ? 0 : target[o] * std::log(output[o]);
        deltas_.back()[o] = error;
      } else {
        loss += error * error / outputs;
        deltas_.back()[o] = 2 * error / outputs;
      }
    }
    return loss;
  }

  void backward() {
    for (int l = plan_.layers() - 1; l >= 0; --l) {
      const int ins = plan_.widths[l];
      const int outs = plan_.widths[l + 1];
      const Real* matrix = &weights[plan_.offset(l)];
      Real* gradient = &gradient_[plan_.offset(l)];
      std::ranges::fill(deltas_[l], 0);
      for (int o = 0; o < outs; ++o) {
        const Real delta = deltas_[l + 1][o] * slope(plan_.activations[l], values_[l + 1][o]);
        for (int i = 0; i < ins; ++i) gradient[(o * ins) + i] += delta * values_[l][i];
        for (int i = 0; l > 0 && i < ins; ++i) deltas_[l][i] += delta * matrix[(o * ins) + i];
        if (plan_.biases) gradient[(outs * ins) + o] += delta;
      }
    }
  }

  void step(const PlainSchedule& schedule, Real share) {
    const auto rate = static_cast<Real>(schedule.rate);
    if (schedule.optimizer == CELLSPLIT_SGD) {
      const auto momentum = static_cast<Real>(schedule.momentum);
      for (size_t p = 0; p < weights.size(); ++p) {
        first_[p] = (momentum * first_[p]) + (share * std::exchange(gradient_[p], 0));
        weights[p] -= rate * first_[p];
      }
      return;
    }
    ++steps_;
    const auto first_bias = static_cast<Real>(1 - std::pow(0.9, steps_));
    const auto second_bias = static_cast<Real>(1 - std::pow(0.999, steps_));
    for (size_t p = 0; p < weights.size(); ++p) {
      const Real gradient = share * std::exchange(gradient_[p], 0);
      first_[p] += Real(0.1) * (gradient - first_[p]);
      second_[p] += Real(0.001) * ((gradient * gradient) - second_[p]);
      weights[p] -= rate * (first_[p] / first_bias) / (std::sqrt(second_[p] / second_bias) + Real(1e-8));
    }
  }

  NetPlan plan_;
  std::vector<Real> gradient_, first_, second_;
  std::vector<std::vector<Real>> values_, deltas_;
  int steps_ = 0;
};

}  // namespace cellsplit::test
