// The arithmetic of one unit, sample or parameter, for both back ends.
#pragma once

#include <cmath>
#include <limits>

#include "common/mlp.hpp"

namespace cellsplit {

// NaN passes through each of them, so that divergence shows in the loss.
template <class Real>
CELLSPLIT_SHARED Real activate(Activation activation, Real sum) {
  switch (activation) {
    case Activation::sigmoid:
      return 1 / (1 + std::exp(-sum));
    case Activation::tanh:
      return std::tanh(sum);
    case Activation::relu:
      return sum < 0 ? 0 : sum;
    default:
      return sum;
  }
}

// The derivative of an activation, from its output.
template <class Real>
CELLSPLIT_SHARED Real slope(Activation activation, Real output) {
  switch (activation) {
    case Activation::sigmoid:
      return output * (1 - output);
    case Activation::tanh:
      return 1 - (output * output);
    case Activation::relu:
      return output > 0 ? 1 : 0;
    default:
      return 1;
  }
}

// The softmax of output i is exp(outputs[i] - this). The outputs lie `stride` apart.
template <class Real>
CELLSPLIT_SHARED Real log_sum_exp(const Real* outputs, int count, int stride = 1) {
  Real largest = outputs[0];
  for (int i = 1; i < count; ++i) largest = outputs[i * stride] > largest ? outputs[i * stride] : largest;
  Real sum = 0;
  for (int i = 0; i < count; ++i) sum += std::exp(outputs[i * stride] - largest);
  return largest + std::log(sum);
}

// One output's share of a sample's loss, and the derivative of that loss by the output.
template <class Real>
struct LossTerm {
  Real loss;
  Real gradient;
};

// `share` is 1 / outputs.
template <class Real>
CELLSPLIT_SHARED LossTerm<Real> squared_error_term(Real output, Real target, Real share) {
  const Real error = output - target;
  return {error * error * share, 2 * share * error};
}

template <class Real>
CELLSPLIT_SHARED LossTerm<Real> cross_entropy_term(Real output, Real target, Real log_sum) {
  return {target * (log_sum - output), std::exp(output - log_sum) - target};
}

// Never NaN, so that any two can be compared.
template <class Real>
CELLSPLIT_SHARED Real fitness_of(Real loss) {
  return std::isfinite(loss) ? loss : std::numeric_limits<Real>::infinity();
}

// The optimizers take the gradient of the batch's mean loss.
template <class Real>
struct SgdStep {
  Real rate;
  Real momentum;

  CELLSPLIT_SHARED void apply(Real gradient, Real& weight, Real& velocity) const {
    velocity = (momentum * velocity) + gradient;
    weight -= rate * velocity;
  }
};

constexpr double kAdamBeta1 = 0.9;
constexpr double kAdamBeta2 = 0.999;
constexpr double kAdamEpsilon = 1e-8;

template <class Real>
struct AdamStep {
  Real rate;        // over 1 - beta1^t
  Real correction;  // 1 / sqrt(1 - beta2^t)

  CELLSPLIT_SHARED void apply(Real gradient, Real& weight, Real& first, Real& second) const {
    first = (Real(kAdamBeta1) * first) + (Real(1 - kAdamBeta1) * gradient);
    second = (Real(kAdamBeta2) * second) + (Real(1 - kAdamBeta2) * gradient * gradient);
    weight -= rate * first / ((std::sqrt(second) * correction) + Real(kAdamEpsilon));
  }
};

// Counts a step of the member, and returns its factors.
template <class Real>
CELLSPLIT_SHARED AdamStep<Real> next_adam_step(Member& member) {
  member.beta1_power *= kAdamBeta1;
  member.beta2_power *= kAdamBeta2;
  return {Real(member.rate) / Real(1 - member.beta1_power), 1 / std::sqrt(Real(1 - member.beta2_power))};
}

CELLSPLIT_SHARED bool has_reached(const Member& member, double target_loss) {
  return member.epochs > 0 && target_loss >= 0 && member.loss <= target_loss;
}

CELLSPLIT_SHARED bool is_training(const Member& member, const Schedule& schedule) {
  return !member.diverged && !has_reached(member, schedule.target_loss);
}

CELLSPLIT_SHARED void finish_epoch(Member& member, double mean_loss) {
  member.loss = mean_loss;
  member.diverged = !std::isfinite(mean_loss);
  ++member.epochs;
}

}  // namespace cellsplit
