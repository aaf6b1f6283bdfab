// The ways to run nets on the device, fastest first. Each returns false, having done nothing, for work that
// it cannot hold. The choice never depends on the number of nets, so that a net's results do not.
#pragma once

#include "common/mlp.hpp"
#include "cuda/device.cuh"

namespace cellsplit {

template <class Real>
struct Training {
  Schedule schedule;
  Ensemble<Real> ensemble;
  Samples<Real> samples;
  int epochs;
  double* losses;
};

// Nets to predict with or to evaluate, and where the results go.
template <class Real>
struct Inference {
  const Real* weights;
  int nets;
  Samples<Real> samples;
  Real* results;
};

// One generation of evolution: what it reads, and what it writes.
template <class Real>
struct Succession {
  EvolutionRules rules;
  int64_t generation;
  const Real* genes;
  const Real* fitness;
  Real* next_genes;
  Real* next_fitness;

  static Succession of(const EvolutionRules& rules, const Population<Real>& population, int later) {
    const int64_t generation = population.generation + later;
    const int64_t now = generation % 2;
    return {rules,
            generation,
            population.genes[now],
            population.fitness[now],
            population.genes[1 - now],
            population.fitness[1 - now]};
  }
};

// Per-sample SGD of narrow nets with one hidden layer.
template <class Real>
bool train_in_registers(CudaDevice& device, const NetShape& shape, const Training<Real>& training);

// Nets that fit a block's shared memory.
template <class Real>
bool train_on_chip(CudaDevice& device, const NetShape& shape, const Training<Real>& training);
template <class Real>
bool predict_on_chip(CudaDevice& device, const NetShape& shape, const Inference<Real>& inference);
template <class Real>
bool evaluate_on_chip(CudaDevice& device, const NetShape& shape, const Inference<Real>& inference);
template <class Real>
bool evolve_on_chip(CudaDevice& device, const NetShape& shape, const EvolutionRules& rules,
                    const Population<Real>& population, const Samples<Real>& samples, int generations);

// Any net, layer by layer.
class Blas;
template <class Real>
void train_by_layers(Blas& blas, const NetShape& shape, const Training<Real>& training);
template <class Real>
void predict_by_layers(Blas& blas, const NetShape& shape, const Inference<Real>& inference);
template <class Real>
void evaluate_by_layers(Blas& blas, const NetShape& shape, const Inference<Real>& inference);
template <class Real>
void evolve_by_layers(Blas& blas, const NetShape& shape, const Succession<Real>& succession,
                      const Samples<Real>& samples);

}  // namespace cellsplit
