#include <cfloat>

#include "cellsplit/evolve.h"
#include "mlp/evolution.hpp"
#include "mlp_handles.hpp"

using namespace cellsplit;
using namespace cellsplit::mlp;

struct cellsplit_population {
  Breeder breeder;
};

namespace {

Breeder& enter(cellsplit_population* handle) {
  required(handle, "the population").breeder.context().begin_call();
  return handle->breeder;
}

// Zero is the default, so a negative value stands for zero.
template <class Number>
Number read_setting(Number given, Number usual, std::type_identity_t<Number> most, const char* name) {
  return given < 0 ? 0 : in_range(or_default(given, usual), 0, most, name);
}

EvolutionRules read_rules(const cellsplit_population_options& options) {
  const int individuals =
      in_range(or_default(options.individuals, 128), 4, INT32_MAX, "the number of individuals");
  return {.method = read_enum(options.method, Evolution::genetic, "the method"),
          .individuals = individuals,
          .seed = options.seed,
          .crossover = read_setting(options.crossover, 0.9, 1, "crossover"),
          .difference = read_setting(options.difference, 0.25, 2, "difference"),
          .tournament = in_range(or_default(options.tournament, 4), 1, individuals, "tournament"),
          .elites = read_setting(options.elites, 2, individuals - 1, "elites"),
          .mutation_rate = read_setting(options.mutation_rate, 0.1, 1, "mutation_rate"),
          .mutation_scale = read_setting(options.mutation_scale, 0.1, FLT_MAX, "mutation_scale")};
}

}  // namespace

cellsplit_status cellsplit_population_init(cellsplit_population** out, cellsplit_dataset* dataset,
                                           const cellsplit_mlp_options* net,
                                           const cellsplit_population_options* options) {
  return init_handle(out, [&] {
    Context& context = *required(dataset, "the data set").dataset->context();
    context.begin_call();
    const EvolutionRules rules = read_rules(read_struct(options, "options"));
    const Nets nets = read_nets(context, read_struct(&required(net, "net"), "net"), rules.individuals);
    return cellsplit_population{Breeder(dataset->dataset, nets, rules)};
  });
}

void cellsplit_population_free(cellsplit_population** population) { free_handle(population); }

cellsplit_status cellsplit_population_describe(cellsplit_population* population,
                                               cellsplit_population_info* info) {
  return guarded([&] {
    Breeder& breeder = required(population, "the population").breeder;
    const auto [best, loss] = breeder.best();
    write_struct(info,
                 {.individuals = breeder.nets().count,
                  .parameters = breeder.nets().parameters(),
                  .generations = breeder.generation(),
                  .best = best,
                  .best_loss = loss},
                 "info");
  });
}

cellsplit_status cellsplit_population_step(cellsplit_population* population, int generations,
                                           const cellsplit_watch* watch) {
  return guarded(
      [&] { enter(population).step(in_range(generations, 0, INT32_MAX, "generations"), read_watch(watch)); });
}

cellsplit_status cellsplit_population_fitness(cellsplit_population* population, double* fitness) {
  return guarded([&] {
    Breeder& breeder = required(population, "the population").breeder;
    breeder.context().require_array(fitness, breeder.nets().count, Memory::host, "fitness");
    copy_as_doubles(breeder.fitness(), breeder.nets().precision, 0, breeder.nets().count, fitness);
  });
}

cellsplit_status cellsplit_population_get_weights(cellsplit_population* population, int individual,
                                                  double* weights) {
  return guarded([&] {
    Breeder& breeder = required(population, "the population").breeder;
    write_weights(breeder.context(), breeder.nets(), breeder.genes(), individual, weights);
  });
}

cellsplit_status cellsplit_population_best(cellsplit_mlp** out, cellsplit_population* population) {
  return init_handle(out, [&] { return required(population, "the population").breeder.best_as_model(); });
}
