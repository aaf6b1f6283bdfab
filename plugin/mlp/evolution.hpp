#pragma once

#include <array>

#include "mlp/model.hpp"

namespace cellsplit::mlp {

// A population and the data that it is judged on.
class Breeder {
 public:
  Breeder(std::shared_ptr<Dataset> dataset, const Nets& nets, const EvolutionRules& rules);

  [[nodiscard]] Context& context() const { return *dataset_->context(); }
  [[nodiscard]] const Nets& nets() const { return nets_; }
  [[nodiscard]] int64_t generation() const { return generation_; }
  [[nodiscard]] Resident& genes() { return genes_[generation_ % 2]; }
  [[nodiscard]] Resident& fitness() { return fitness_[generation_ % 2]; }

  void step(int generations, const Watch& watch);

  struct Champion {
    int individual;
    double loss;
  };
  Champion best();
  Model best_as_model();

 private:
  std::shared_ptr<Dataset> dataset_;
  Nets nets_;
  EvolutionRules rules_;
  std::array<Resident, 2> genes_;
  std::array<Resident, 2> fitness_;
  int64_t generation_ = 0;
  Device* side_ = nullptr;
};

}  // namespace cellsplit::mlp
