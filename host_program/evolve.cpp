#include <climits>

#include "learning.hpp"
#include "subcommands.hpp"

namespace cellsplit::command {
namespace {

struct EvolveOptions {
  LearningOptions learning{.hidden = "8"};
  int generations = 0;
  int method = CELLSPLIT_GENETIC;
  int individuals = 128;
};

class Breeder : public Learner {
 public:
  Breeder(const Dataset& dataset, const cellsplit_mlp_options& net, const cellsplit_population_options& rules)
      : population_(cellsplit_population_init, dataset, &net, &rules) {}

  int advance(int rounds, const cellsplit_watch& watch) override {
    check(cellsplit_population_step(population_, rounds, &watch));
    return rounds;
  }

  double loss() override {
    auto info = sized<cellsplit_population_info>();
    check(cellsplit_population_describe(population_, &info));
    return info.best_loss;
  }

  const Mlp& model() override { return best_ = Mlp(cellsplit_population_best, population_); }

 private:
  Handle<cellsplit_population, cellsplit_population_free> population_;
  Mlp best_;
};

int run(Session& session, const EvolveOptions& options) {
  const auto budget = [](size_t /*rows*/) { return Method::Budget{.patience = 150, .most = 1000}; };
  const auto start = [&](const Dataset& dataset, size_t /*rows*/, cellsplit_mlp_options net,
                         int /*planned*/) {
    const auto rules = sized<cellsplit_population_options>(
        {.method = options.method, .individuals = options.individuals, .seed = options.learning.seed});
    return std::make_unique<Breeder>(dataset, net, rules);
  };
  learn(session, options.learning, {"generation", options.generations, budget, start});
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<EvolveOptions>();
  options->learning.declare(args);
  Arguments evolution = args.under("Evolution");
  evolution.option("--generations", "N", options->generations, "A trial run picks them by default")
      .range(1, INT_MAX);
  evolution.choice("--method", options->method,
                   {{"genetic", CELLSPLIT_GENETIC}, {"differential", CELLSPLIT_DIFFERENTIAL}},
                   "A genetic algorithm by default, or differential evolution");
  evolution.option("--population", "N", options->individuals, "Individuals; 128 by default")
      .range(4, 1 << 20);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand evolve_subcommand() {
  return {"evolve", "Evolve a small neural net to predict one column of a table from the others",
          "  cellsplit evolve flowers.csv --target species -o flowers.safetensors\n"
          "  cellsplit evolve xor.csv --target y --method differential --hidden 4 -o xor.safetensors",
          declare};
}

}  // namespace cellsplit::command
