// Differential evolution and the genetic algorithm, judged by the populations that they hand back.
#include "mlp_testing.hpp"

using namespace cellsplit::test;

namespace {

constexpr cellsplit_evolution kMethods[] = {CELLSPLIT_DIFFERENTIAL, CELLSPLIT_GENETIC};

class Population {
 public:
  Population(const Bench& bench, const Dataset& dataset, const NetPlan& plan,
             const cellsplit_population_options& rules) {
    const cellsplit_mlp_options net = options_of(bench, plan);
    const cellsplit_population_options options = sized(rules);
    ok(cellsplit_population_init(handle.out(), dataset, &net, &options));
  }

  void step(int generations) const { ok(cellsplit_population_step(handle, generations, nullptr)); }

  [[nodiscard]] cellsplit_population_info info() const {
    auto info = sized<cellsplit_population_info>();
    ok(cellsplit_population_describe(handle, &info));
    return info;
  }

  [[nodiscard]] Values fitness() const {
    Values fitness(info().individuals);
    ok(cellsplit_population_fitness(handle, fitness.data()));
    return fitness;
  }

  [[nodiscard]] std::vector<Values> individuals() const {
    const cellsplit_population_info sizes = info();
    Values all(sizes.individuals * sizes.parameters);
    ok(cellsplit_population_get_weights(handle, CELLSPLIT_ENSEMBLE, all.data()));
    std::vector<Values> each;
    for (size_t at = 0; at < all.size(); at += sizes.parameters)
      each.emplace_back(all.data() + at, all.data() + at + sizes.parameters);
    return each;
  }

  [[nodiscard]] Mlp best() const {
    Mlp mlp;
    ok(cellsplit_population_best(mlp.out(), handle));
    return mlp;
  }

  Handle<cellsplit_population, cellsplit_population_free> handle;
};

void check_fresh_fitness(const Bench& bench, const NetPlan& plan, int samples, int individuals) {
  const Examples examples = random_examples(plan, samples);
  const Dataset dataset = make_dataset(bench, examples);
  for (const cellsplit_evolution method : kMethods) {
    INFO(text_of(plan) << ", method " << method << ", " << individuals << " individuals");
    const Population population(bench, dataset, plan, {.method = method, .individuals = individuals});
    for (const int generations : {1, 2}) {
      population.step(generations);
      Values expected;
      for (const Values& weights : population.individuals())
        expected.push_back(PlainNet<double>(plan, weights).mean_loss(examples.features, examples.targets));
      const Values fitness = population.fitness();
      CHECK(relative_error(fitness, expected) < bench.tolerance(1e-5, 1e-12));
      CHECK(population.info().best == std::ranges::min_element(fitness) - fitness.begin());
      CHECK(population.info().best_loss == std::ranges::min(fitness));
    }
  }
}

// Whether `child` is a + (b - c) / 2 for three different individuals other than its own.
bool is_mutant_of(const Values& child, const std::vector<Values>& parents, size_t own) {
  const size_t n = parents.size();
  for (size_t pick = 0; pick < n * n * n; ++pick) {
    const size_t a = pick % n, b = pick / n % n, c = pick / n / n;
    if (a == own || b == own || c == own || a == b || a == c || b == c) continue;
    Values mutant = parents[a];
    for (size_t p = 0; p < mutant.size(); ++p) mutant[p] += (parents[b][p] - parents[c][p]) / 2;
    if (distance(child, mutant) < 1e-5) return true;
  }
  return false;
}

bool is_cross_of_two(const Values& child, const std::vector<Values>& parents) {
  for (const Values& a : parents) {
    for (const Values& b : parents) {
      size_t p = 0;
      while (p < child.size() && (child[p] == a[p] || child[p] == b[p])) ++p;
      if (p == child.size()) return true;
    }
  }
  return false;
}

}  // namespace

TEST_CASE("the fitness read back is that of the individuals read back", "[evolve][sanitize]") {
  on_every_bench([](const Bench& bench) {
    check_fresh_fitness(bench, plan_of({2, 4, 1}, CELLSPLIT_SIGMOID), 4, 37);
    check_fresh_fitness(bench, plan_of({5, 9, 6, 3}, CELLSPLIT_RELU, CELLSPLIT_CROSS_ENTROPY), 45, 5);
    bench.backend.retune(bench.context, {.max_blocks = 2, .shared_memory_limit = 32768});
    check_fresh_fitness(bench, plan_of({64, 128, 10}), 3, 4);
    check_fresh_fitness(bench, plan_of({3, 5, 2}), 9, 70);
    bench.backend.retune(bench.context, {});
  });
}

TEST_CASE("large nets, populations and data sets evolve", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    check_fresh_fitness(bench, plan_of({260, 250, 2}), 3, 4);
    check_fresh_fitness(bench, plan_of({2, 3, 1}), 4, 2500);
    check_fresh_fitness(bench, plan_of({16, 8, 1}), 1100, 4);
    check_fresh_fitness(bench, plan_of({16, 64, 1}, CELLSPLIT_SIGMOID), 70, 9);
    check_fresh_fitness(bench, {{3, 2}, {CELLSPLIT_TANH}, CELLSPLIT_SQUARED_ERROR, false}, 5, 4);
  });
}

TEST_CASE("a trial comes from the generation before, and replaces only a worse individual", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    const NetPlan plan = plan_of({2, 3, 1});
    const Population population(bench, make_dataset(bench, xor_examples()), plan,
                                {.individuals = 8, .seed = 3, .crossover = 1, .difference = 0.5});
    CHECK(population.individuals()[2] == weights_of(make_mlp(bench, plan, 1, 5)));
    int replaced = 0;
    for (int generation = 0; generation < 6; ++generation) {
      const std::vector<Values> parents = population.individuals();
      const Values old_fitness = population.fitness();
      population.step(1);
      const std::vector<Values> children = population.individuals();
      const Values fitness = population.fitness();
      for (size_t k = 0; k < children.size(); ++k) {
        if (children[k] == parents[k]) {
          CHECK(fitness[k] == old_fitness[k]);
          continue;
        }
        ++replaced;
        CHECK(fitness[k] < old_fitness[k]);
        CHECK(is_mutant_of(children[k], parents, k));
      }
    }
    CHECK(replaced > 3);
  });
}

TEST_CASE("the genetic algorithm crosses two parents, mutates, and keeps its elites", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    const NetPlan plan = plan_of({2, 5, 1});
    const Dataset dataset = make_dataset(bench, xor_examples());
    for (const bool mutates : {false, true}) {
      const Population population(
          bench, dataset, plan,
          {.method = CELLSPLIT_GENETIC, .individuals = 16, .elites = 3, .mutation_rate = mutates ? 1.0 : -1});
      for (int generation = 0; generation < 2; ++generation) {
        const std::vector<Values> parents = population.individuals();
        const Values fitness = population.fitness();
        population.step(1);
        const std::vector<Values> children = population.individuals();
        const auto crosses =
            std::ranges::count_if(children, [&](auto& c) { return is_cross_of_two(c, parents); });
        CHECK(crosses == (mutates ? 3 : 16));
        CHECK(std::ranges::any_of(children, [&](auto& c) { return std::ranges::count(parents, c) == 0; }));
        for (size_t k = 0; k < parents.size(); ++k) {
          const bool is_elite =
              std::ranges::count_if(fitness, [&](double f) { return f <= fitness[k]; }) <= 3;
          if (is_elite) CHECK(std::ranges::count(children, parents[k]) > 0);
        }
      }
    }
  });
}

TEST_CASE("a seed fixes the run, however it is split into calls", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    const NetPlan plan = plan_of({3, 6, 2});
    const Dataset dataset = make_dataset(bench, random_examples(plan, 10));
    for (const cellsplit_evolution method : kMethods) {
      const auto run = [&](uint64_t seed, std::initializer_list<int> steps) {
        const Population population(bench, dataset, plan,
                                    {.method = method, .individuals = 150, .seed = seed});
        for (const int generations : steps) population.step(generations);
        CHECK(population.info().generations == 8);
        return std::pair(population.fitness(), population.individuals());
      };
      const auto whole = run(1, {8});
      CHECK((run(1, {3, 1, 4}) == whole));
      CHECK((run(2, {8}) != whole));
    }
  });
}

TEST_CASE("each method learns XOR, and its best is an ordinary model", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    const Examples examples{2, 1, {10, 0, 10, 500, 20, 0, 20, 500}, {0, 1, 1, 0}};
    const Dataset dataset = make_dataset(bench, examples, CELLSPLIT_SCALE_STANDARD);
    for (const cellsplit_evolution method : kMethods) {
      CAPTURE(method);
      const Population population(bench, dataset, plan_of({2, 3, 1}), {.method = method, .individuals = 40});
      population.step(400);
      const Mlp best = population.best();
      CHECK(distance(predict(best, examples.features), examples.targets) < 0.2);
      CHECK(weights_of(best) == population.individuals()[population.info().best]);
      CHECK(std::abs(evaluate(best, dataset)[0] - population.info().best_loss) < 1e-6);
      CHECK(train(best, dataset, {.epochs = 2})[1] < 0.02);
    }
  });
}

TEST_CASE("an individual whose loss overflows is never the best", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    const Population population(
        bench, make_dataset(bench, xor_examples()), plan_of({2, 3, 3, 3, 3, 3, 1}, CELLSPLIT_LINEAR),
        {.method = CELLSPLIT_GENETIC, .individuals = 16, .mutation_rate = 1, .mutation_scale = 1e37});
    const double first_best = population.info().best_loss;
    population.step(3);
    CHECK(population.info().best_loss == first_best);
    CHECK(std::ranges::count(population.fitness(), INFINITY) == 14);
  });
}

TEST_CASE("evolution stops at a time limit or on request, and keeps whole generations", "[evolve]") {
  on_every_bench([](const Bench& bench) {
    const Dataset dataset = make_dataset(bench, xor_examples());
    for (const auto& [watch, status] :
         {std::pair(sized<cellsplit_watch>({.time_limit = 0.005}), CELLSPLIT_TIME_LIMIT),
          std::pair(sized<cellsplit_watch>({.progress = cancel_at_once}), CELLSPLIT_CANCELLED)}) {
      const Population watched(bench, dataset, plan_of({2, 3, 1}), {.individuals = 8});
      check_failure(cellsplit_population_step(watched.handle, 2'000'000'000, &watch), status);
      watched.step(1);
      const Population unwatched(bench, dataset, plan_of({2, 3, 1}), {.individuals = 8});
      unwatched.step(static_cast<int>(watched.info().generations));
      CHECK((watched.individuals() == unwatched.individuals()));
    }
  });
}

TEST_CASE("bad populations and calls are refused", "[evolve]") {
  const Bench bench{{}, make_context(CELLSPLIT_CPU, 1), CELLSPLIT_FLOAT};
  const Dataset dataset = make_dataset(bench, xor_examples());
  const NetPlan plan = plan_of({2, 3, 1});
  for (const cellsplit_population_options& bad :
       std::vector<cellsplit_population_options>{{.method = 9},
                                                 {.individuals = 3},
                                                 {.crossover = 1.5},
                                                 {.difference = NAN},
                                                 {.method = CELLSPLIT_GENETIC, .individuals = 8, .elites = 9},
                                                 {.method = CELLSPLIT_GENETIC, .mutation_rate = 2}}) {
    CHECK_THROWS(Population(bench, dataset, plan, bad));
  }
  CHECK_THROWS(Population(bench, dataset, plan_of({3, 3, 1}), {}));
  CHECK_THROWS(Population(bench, Dataset(), plan, {}));

  const Population population(bench, dataset, plan, {});
  Values room(plan.parameters());
  check_failure(cellsplit_population_step(population.handle, -1, nullptr), CELLSPLIT_INVALID_ARGUMENT);
  check_failure(cellsplit_population_fitness(population.handle, nullptr), CELLSPLIT_INVALID_ARGUMENT);
  check_failure(cellsplit_population_get_weights(population.handle, 128, room.data()),
                CELLSPLIT_INVALID_ARGUMENT);
}
