// Narrow nets: one hidden layer, and so few inputs and outputs that a thread keeps them in registers.
#pragma once

#include "cuda/mlp_math.cuh"

namespace cellsplit {

// Calls use<kInputs, kOutputs>() with the first padded widths that hold the net, or returns false.
template <class Use>
bool with_narrow_widths(const NetShape& shape, const Use& use) {
  const auto attempt = [&]<int kInputs, int kOutputs>() {
    if (shape.inputs() > kInputs || shape.outputs() > kOutputs) return false;
    use.template operator()<kInputs, kOutputs>();
    return true;
  };
  return shape.layers == 2 && shape.widths[1] <= kBlock &&
         (attempt.template operator()<4, 1>() || attempt.template operator()<16, 1>() ||
          attempt.template operator()<8, 4>() || attempt.template operator()<32, 4>());
}

// Returns a sample's loss, and replaces the sums of the output units by its derivatives by them.
template <class Real, int kOutputs>
__device__ Real narrow_loss(const NetShape& shape, Real (&sums)[kOutputs], const Real* targets, Real share) {
  const auto exists = [&](int output) { return output == 0 || output < shape.widths[2]; };
  for (int k = 0; k < kOutputs; ++k)
    sums[k] = exists(k) ? unit_output(shape.activations[1], sums[k]) : -std::numeric_limits<Real>::infinity();
  const Real log_sum = shape.loss == Loss::cross_entropy ? log_sum_exp(sums, kOutputs) : 0;
  Real loss = 0;
  for (int k = 0; k < kOutputs; ++k) {
    const LossTerm<Real> term = loss_term(shape.loss, sums[k], targets[k], share, log_sum);
    if (exists(k)) loss += term.loss;
    sums[k] = exists(k) ? term.gradient * slope(shape.activations[1], sums[k]) : 0;
  }
  return loss;
}

}  // namespace cellsplit
