// Shares members, individuals and chunks of samples among the threads.

#include "common/host_array.hpp"
#include "common/mlp_evolution.hpp"
#include "cpu/mlp.hpp"
#include "cpu/mlp/batch_pass.hpp"
#include "cpu/mlp/sample_trainer.hpp"

namespace cellsplit {
namespace CELLSPLIT_SET {
namespace {

size_t chunks_of(int samples) { return (samples + kChunk - 1) / kChunk; }

template <class Real>
class HostNetKernels final : public NetKernels<Real> {
 public:
  explicit HostNetKernels(Host& host) : host_(host) {}

  void train(const NetShape& shape, const Schedule& schedule, const Ensemble<Real>& ensemble,
             const Samples<Real>& samples, int epochs, double* losses) override {
    const size_t parameters = shape.parameters();
    const auto train_member = [&](size_t k, auto& trainer) {
      const auto part = [&](Real* all) { return all != nullptr ? all + (k * parameters) : nullptr; };
      const Learner<Real> learner{part(ensemble.weights), part(ensemble.first_moments),
                                  part(ensemble.second_moments)};
      Member member = ensemble.members[k];
      trainer.load(learner);
      for (size_t epoch = 0; epoch < static_cast<size_t>(epochs); ++epoch) {
        if (is_training(member, schedule)) {
          const SampleOrder order(schedule.shuffle, member.seed, member.epochs, samples.count);
          finish_epoch(member, trainer.run_epoch(member, samples, order) / samples.count);
        }
        losses[(epoch * ensemble.count) + k] = member.loss;
      }
      trainer.store(learner);
      ensemble.members[k] = member;
    };
    const size_t products = 3 * parameters * std::min<size_t>(size_t{1} * samples.count * epochs, 1 << 20);
    if (schedule.batch == 1) {
      share(ensemble.count, products, train_member,
            [&](Arena<Real>& arena) { return SampleTrainer<Real>(arena, shape, schedule); });
    } else {
      const Host* team = ensemble.count < host_.threads ? &host_ : nullptr;
      share(ensemble.count, products, train_member,
            [&](Arena<Real>& arena) { return BatchTrainer<Real>(arena, shape, schedule, team); });
    }
  }

  void predict(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
               Real* outputs) override {
    for_each_chunk(shape, weights, nets, samples, [&](size_t net, size_t chunk, BatchPass<Real>& pass) {
      pass.write_predictions(outputs + (((net * samples.count) + (chunk * kChunk)) * shape.outputs()));
    });
  }

  void evaluate(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
                Real* losses) override {
    constexpr size_t kMostSums = size_t{1} << 16;
    const size_t chunks = chunks_of(samples.count);
    const int group = static_cast<int>(std::clamp<size_t>(kMostSums / chunks, 1, nets));
    chunk_losses_.reset(host_, group * chunks);
    for (int first = 0; first < nets; first += group) {
      const int count = std::min(group, nets - first);
      for_each_chunk(shape, weights + (static_cast<size_t>(first) * shape.parameters()), count, samples,
                     [&](size_t net, size_t chunk, BatchPass<Real>& pass) {
        chunk_losses_[(net * chunks) + chunk] = pass.compare();
      });
      for (int net = 0; net < count; ++net) {
        double sum = 0;
        for (size_t chunk = 0; chunk < chunks; ++chunk) sum += chunk_losses_[(net * chunks) + chunk];
        losses[first + net] = fitness_of(static_cast<Real>(sum / samples.count));
      }
    }
  }

  void evolve(const NetShape& shape, const EvolutionRules& rules, const Population<Real>& population,
              const Samples<Real>& samples, int generations) override {
    const size_t parameters = shape.parameters();
    for (int64_t g = population.generation; g < population.generation + generations; ++g) {
      const Real* genes = population.genes[g % 2];
      const Real* fitness = population.fitness[g % 2];
      Real* next_genes = population.genes[(g + 1) % 2];
      Real* next_fitness = population.fitness[(g + 1) % 2];
      constexpr size_t kProductsPerGene = 32;
      for_each_task(&host_, rules.individuals, parameters * kProductsPerGene, [&](int k, int /*worker*/) {
        const Trial<Real> trial(rules, g, k, shape.parameters(), genes, fitness);
        for (int i = 0; i < shape.parameters(); ++i) next_genes[(k * parameters) + i] = trial.gene(i);
      });
      evaluate(shape, next_genes, rules.individuals, samples, next_fitness);
      for_each_task(&host_, rules.individuals, parameters, [&](int k, int /*worker*/) {
        if (trial_survives(rules, next_fitness[k], fitness[k]) && !is_elite(rules, fitness, k)) return;
        std::copy_n(genes + (k * parameters), parameters, next_genes + (k * parameters));
        next_fitness[k] = fitness[k];
      });
    }
  }

 private:
  // Calls body(task, tool) for each task, where make(arena) builds each worker's tool in its own memory.
  template <class Body, class Make>
  void share(size_t tasks, size_t products_per_task, const Body& body, const Make& make) {
    constexpr size_t kGap = 128 / sizeof(Real);  // keeps the workers' cache lines apart
    Arena<Real> sizing;
    make(sizing);
    const size_t stride = sizing.used() + kGap;
    scratch_.reset(host_, (stride * std::min<size_t>(host_.threads, tasks)) + kLanes<Real>);
    Real* aligned =
        scratch_.data() + (-reinterpret_cast<uintptr_t>(scratch_.data()) % kVectorBytes / sizeof(Real));
    for_each_task(&host_, tasks, products_per_task, [&](size_t task, int worker) {
      Arena<Real> arena(aligned + (worker * stride));
      auto tool = make(arena);
      body(task, tool);
    });
  }

  // Calls visit(net, chunk, pass) after each forward pass.
  template <class Visit>
  void for_each_chunk(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
                      const Visit& visit) {
    constexpr size_t kNetsPerSelection = 8;
    const size_t chunks = chunks_of(samples.count);
    const size_t group = std::clamp<size_t>(nets * chunks / host_.threads / 4, 1, kNetsPerSelection);
    const size_t parameters = shape.parameters();
    const auto run = [&](size_t task, BatchPass<Real>& pass) {
      const size_t chunk = task % chunks;
      const size_t first = task / chunks * group;
      pass.select(samples, static_cast<int>(chunk * kChunk), samples.count);
      for (size_t net = first; net < std::min<size_t>(nets, first + group); ++net) {
        pass.forward(weights + (net * parameters));
        visit(net, chunk, pass);
      }
    };
    share((nets + group - 1) / group * chunks, group * parameters * std::min(samples.count, kChunk), run,
          [&](Arena<Real>& arena) { return BatchPass<Real>(arena, shape, samples.count); });
  }

  Host& host_;
  HostArray<Real> scratch_;
  HostArray<double> chunk_losses_;
};

}  // namespace
}  // namespace CELLSPLIT_SET

template <class Real, InstructionSet>
std::unique_ptr<NetKernels<Real>> make_net_kernels_for(Host& host) {
  return std::unique_ptr<NetKernels<Real>>(new CELLSPLIT_SET::HostNetKernels<Real>(host));
}

template std::unique_ptr<NetKernels<float>> make_net_kernels_for<float, InstructionSet::CELLSPLIT_SET>(Host&);
template std::unique_ptr<NetKernels<double>> make_net_kernels_for<double, InstructionSet::CELLSPLIT_SET>(
    Host&);

}  // namespace cellsplit
