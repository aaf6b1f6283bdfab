// An individual's successor, as a pure function of the seed and the generation before.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/mlp.hpp"
#include "common/mlp_random.hpp"

namespace cellsplit {

// A total order: ties go to the lower index.
template <class Real>
CELLSPLIT_SHARED bool is_fitter(const Real* fitness, int a, int b) {
  return fitness[a] < fitness[b] || (fitness[a] == fitness[b] && a < b);
}

// An elite has no trial: it passes into the next generation at its own index, with its fitness.
template <class Real>
CELLSPLIT_SHARED bool is_elite(const EvolutionRules& rules, const Real* fitness, int individual) {
  if (rules.method != Evolution::genetic) return false;
  int fitter = 0;
  for (int other = 0; other < rules.individuals && fitter < rules.elites; ++other) {
    fitter += is_fitter(fitness, other, individual) ? 1 : 0;
  }
  return fitter < rules.elites;
}

template <class Real>
CELLSPLIT_SHARED bool trial_survives(const EvolutionRules& rules, Real trial_fitness, Real own_fitness) {
  return rules.method == Evolution::genetic || trial_fitness < own_fitness;
}

// The candidate for an individual's place. `generation`, `genes` and `fitness` are those of its parents.
template <class Real>
class Trial {
 public:
  CELLSPLIT_SHARED Trial(const EvolutionRules& rules, int64_t generation, int individual, int parameters,
                         const Real* genes, const Real* fitness)
      : differential_(rules.method == Evolution::differential),
        threshold_(threshold_of(differential_ ? rules.crossover : rules.mutation_rate)),
        scale_(static_cast<Real>(differential_ ? rules.difference : rules.mutation_scale)) {
    const RandomStream stream =
        RandomStream(rules.seed, Purpose::evolution).branch(generation).branch(individual);
    const RandomStream choices = stream.branch(0);
    per_gene_ = stream.branch(1);
    const auto genes_of = [&](int parent) { return genes + (static_cast<size_t>(parent) * parameters); };
    uint64_t draws = 0;
    if (differential_) {
      const auto other_than = [&](int a, int b) {
        int drawn = individual;
        while (drawn == individual || drawn == a || drawn == b)
          drawn = choices.below(draws++, rules.individuals);
        return drawn;
      };
      const int base = other_than(-1, -1);
      const int plus = other_than(base, -1);
      own_ = genes_of(individual);
      first_ = genes_of(base);
      second_ = genes_of(plus);
      third_ = genes_of(other_than(base, plus));
      forced_gene_ = choices.below(draws, parameters);
    } else {
      const auto tournament = [&] {
        int winner = choices.below(draws++, rules.individuals);
        for (int round = 1; round < rules.tournament; ++round) {
          const int rival = choices.below(draws++, rules.individuals);
          if (is_fitter(fitness, rival, winner)) winner = rival;
        }
        return winner;
      };
      first_ = genes_of(tournament());
      second_ = choices.uniform(draws++) < rules.crossover ? genes_of(tournament()) : first_;
    }
  }

  [[nodiscard]] CELLSPLIT_SHARED Real gene(int index) const {
    const uint64_t bits = per_gene_.bits(index);
    const bool drawn = static_cast<uint32_t>(bits >> 33) < threshold_;
    if (differential_) {
      return drawn || index == forced_gene_ ? first_[index] + (scale_ * (second_[index] - third_[index]))
                                            : own_[index];
    }
    const Real inherited = (bits & 1) != 0 ? first_[index] : second_[index];
    return drawn ? inherited + (scale_ * per_gene_.bell(~static_cast<uint64_t>(index))) : inherited;
  }

 private:
  CELLSPLIT_SHARED static uint32_t threshold_of(double chance) {
    return static_cast<uint32_t>(chance * 0x1p31);
  }

  bool differential_;
  uint32_t threshold_;  // 31 random bits below it take the mutant's gene, or mutate
  Real scale_;
  int forced_gene_ = -1;
  RandomStream per_gene_;
  const Real* own_ = nullptr;
  const Real* first_ = nullptr;
  const Real* second_ = nullptr;
  const Real* third_ = nullptr;
};

}  // namespace cellsplit
