#include "mlp/evolution.hpp"

#include <cstring>
#include <numeric>

#include "mlp/engine.hpp"

namespace cellsplit::mlp {
namespace {

std::array<Resident, 2> two_buffers(Context& context, size_t bytes) {
  return {Resident(context.host(), bytes), Resident(context.host(), bytes)};
}

}  // namespace

Breeder::Breeder(std::shared_ptr<Dataset> dataset, const Nets& nets, const EvolutionRules& rules)
    : dataset_(std::move(dataset)),
      nets_(nets),
      rules_(rules),
      genes_(two_buffers(context(), nets.bytes())),
      fitness_(two_buffers(context(), nets.count * bytes_of(nets.precision))) {
  dataset_->prepare(context(), nets_, dataset_->own_scaling());
  std::vector<uint64_t> seeds(nets.count);
  std::iota(seeds.begin(), seeds.end(), rules.seed);
  draw_weights(context().host(), nets_, seeds, genes());
  side_ = context().device_if_worthwhile(kTypicalRun * seconds_saved_in_evaluation(context().host(),
                                                                                   nets_.shape, nets_.count,
                                                                                   dataset_->count()));
  run_on(context(), nets_.precision, side_, [&]<class Real>(Engine<Real>& engine) {
    engine.kernels(side_).evaluate(nets_.shape, genes().read<Real>(side_), nets_.count,
                                   dataset_->samples<Real>(side_), fitness().overwrite<Real>(side_));
  });
}

void Breeder::step(int generations, const Watch& watch) {
  dataset_->prepare(context(), nets_, dataset_->own_scaling());
  in_slices(generations, generations, watch, "evolving", [&](int /*done*/, int count) {
    run_on(context(), nets_.precision, side_, [&]<class Real>(Engine<Real>& engine) {
      Population<Real> population{.generation = generation_};
      for (int buffer = 0; buffer < 2; ++buffer) {
        const auto writable = [&](Resident& array) {
          return buffer == generation_ % 2 ? array.change<Real>(side_) : array.overwrite<Real>(side_);
        };
        population.genes[buffer] = writable(genes_[buffer]);
        population.fitness[buffer] = writable(fitness_[buffer]);
      }
      engine.kernels(side_).evolve(nets_.shape, rules_, population, dataset_->samples<Real>(side_), count);
    });
    generation_ += count;
    fitness().read<char>();  // waits for the device, and is what callers want next
    return true;
  });
}

Breeder::Champion Breeder::best() {
  Champion champion{};
  with_real(nets_.precision, [&]<class Real>(Real) {
    const Real* losses = fitness().read<Real>();
    const Real* lowest = std::min_element(losses, losses + nets_.count);
    champion = {static_cast<int>(lowest - losses), *lowest};
  });
  return champion;
}

Model Breeder::best_as_model() {
  const int individual = best().individual;
  const uint64_t seed = rules_.seed + individual;
  Model model(dataset_->context(), Nets(nets_.shape, nets_.precision, 1), {&seed, 1});
  const size_t bytes = nets_.bytes_each();
  std::memcpy(model.weights().overwrite<char>(), genes().read<char>() + (individual * bytes), bytes);
  model.scaling = dataset_->own_scaling();
  return model;
}

}  // namespace cellsplit::mlp
