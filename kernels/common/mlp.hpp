// What the drivers of neural nets ask of a back end. Every pointer is into that back end's memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/rows.hpp"

namespace cellsplit {

// The values are those of the C ABI.
enum class Activation : uint8_t { linear, sigmoid, tanh, relu };
enum class Loss { squared_error, cross_entropy };
enum class Optimizer { adam, sgd };
enum class Evolution { differential, genetic };

constexpr int kMaxLayers = 64;

// Layer l maps widths[l] values to widths[l + 1]. Its weights [out][in] start at offsets[l] in a member's
// parameters, and its biases follow them. With cross-entropy the last layer is linear.
struct NetShape {
  int layers = 0;
  bool biases = true;
  Loss loss = Loss::squared_error;
  int widths[kMaxLayers + 1] = {};
  int offsets[kMaxLayers + 1] = {};
  Activation activations[kMaxLayers] = {};

  [[nodiscard]] CELLSPLIT_SHARED int inputs() const { return widths[0]; }
  [[nodiscard]] CELLSPLIT_SHARED int outputs() const { return widths[layers]; }
  [[nodiscard]] CELLSPLIT_SHARED int parameters() const { return offsets[layers]; }
  [[nodiscard]] CELLSPLIT_SHARED int bias_offset(int layer) const {
    return offsets[layer] + (widths[layer] * widths[layer + 1]);
  }
};

// Scaled already. For cross-entropy each row of targets sums to 1.
template <class Real>
struct Samples {
  int count = 0;
  const Real* inputs = nullptr;   // [count][inputs]
  const Real* targets = nullptr;  // [count][outputs]; null for prediction
};

struct Schedule {
  Optimizer optimizer = Optimizer::adam;
  int batch = 1;  // at most the number of samples; an epoch's last batch may be smaller
  bool shuffle = false;
  double momentum = 0;
  double target_loss = -1;  // negative is none
};

// All that a member carries from one call to the next, beside its weights and moments.
struct Member {
  uint64_t seed = 0;
  double rate = 0;
  double loss = 0;  // of the last epoch, if there was one
  int64_t epochs = 0;
  double beta1_power = 1;  // Adam's betas to the power of the steps taken
  double beta2_power = 1;
  bool diverged = false;
};

template <class Real>
struct Ensemble {
  int count = 0;
  Member* members = nullptr;
  Real* weights = nullptr;         // [count][parameters], like the moments
  Real* first_moments = nullptr;   // SGD's velocity
  Real* second_moments = nullptr;  // null for SGD
};

struct EvolutionRules {
  Evolution method = Evolution::differential;
  int individuals = 0;
  uint64_t seed = 0;
  double crossover = 0;
  double difference = 0;
  int tournament = 1;
  int elites = 0;
  double mutation_rate = 0;
  double mutation_scale = 0;
};

// Generation g lies in the buffers g % 2.
template <class Real>
struct Population {
  int64_t generation = 0;
  Real* genes[2] = {};    // [individuals][parameters]
  Real* fitness[2] = {};  // [individuals], as evaluate() gives it
};

// Calls may return before their work is done; Device::to_host() waits for it. A net's results depend neither
// on the other nets of a call nor on how epochs and generations are split among calls.
template <class Real>
class NetKernels {
 public:
  virtual ~NetKernels() = default;

  // Runs each member while is_training(), and writes its latest loss to losses[epoch][member] regardless.
  virtual void train(const NetShape& shape, const Schedule& schedule, const Ensemble<Real>& ensemble,
                     const Samples<Real>& samples, int epochs, double* losses) = 0;

  // Fills outputs[net][sample][output], after the softmax if the loss has one.
  virtual void predict(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
                       Real* outputs) = 0;

  // Fills losses[net] with fitness_of() the mean loss.
  virtual void evaluate(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
                        Real* losses) = 0;

  // Makes the generations that follow population.generation, whose fitness is known.
  virtual void evolve(const NetShape& shape, const EvolutionRules& rules, const Population<Real>& population,
                      const Samples<Real>& samples, int generations) = 0;
};

}  // namespace cellsplit
