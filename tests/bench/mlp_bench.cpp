// Training and evolution of nets against JAX and PyTorch, which run as child processes on the same data and
// first weights, and against the plain trainer.
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <sstream>

#include "bench/bench.hpp"
#include "command_testing.hpp"
#include "reference/plain_net.hpp"
#include "support/random.hpp"

namespace cellsplit::test {
namespace {

using Dataset = Handle<cellsplit_dataset, cellsplit_dataset_free>;
using Mlp = Handle<cellsplit_mlp, cellsplit_mlp_free>;
using Population = Handle<cellsplit_population, cellsplit_population_free>;
using Values = std::vector<double>;

constexpr double kRate = 0.01;
constexpr double kMomentum = 0.9;

// Per-sample training and evolution take sigmoid nets under squared error; minibatches, a ReLU classifier.
struct Job {
  std::vector<int> widths;
  cellsplit_precision precision;
  int nets;
  int samples;
  int rounds;  // epochs or generations
  Target target;
  int batch = 1;
  bool evolves = false;

  [[nodiscard]] bool is_float() const { return precision == CELLSPLIT_FLOAT; }

  [[nodiscard]] std::string joined_widths(const char* separator) const {
    std::string text;
    for (const int width : widths) text.append(text.empty() ? "" : separator).append(std::to_string(width));
    return text;
  }

  [[nodiscard]] std::string work() const {
    std::ostringstream text;
    text << (evolves ? "evolve " : "train ") << nets << " × " << joined_widths("-")
         << (is_float() ? ", float, " : ", double, ") << samples << " samples, " << rounds
         << (evolves ? " generations" : " epochs");
    if (batch > 1) text << ", batch " << batch;
    return text.str();
  }

  [[nodiscard]] std::string json() const {
    std::ostringstream text;
    text << std::boolalpha << R"({"evolves": )" << evolves << R"(, "widths": [)" << joined_widths(",")
         << R"(], "dtype": "float)" << (is_float() ? 32 : 64) << R"(", "nets": )" << nets << R"(, "batch": )"
         << batch << R"(, "rounds": )" << rounds << R"(, "rate": )" << kRate << R"(, "momentum": )"
         << kMomentum << "}";
    return text.str();
  }

  [[nodiscard]] NetPlan plan() const {
    NetPlan plan = {widths, std::vector<cellsplit_activation>(widths.size() - 1, CELLSPLIT_SIGMOID)};
    if (batch > 1) {
      std::ranges::fill(plan.activations, CELLSPLIT_RELU);
      plan.activations.back() = CELLSPLIT_LINEAR;
      plan.loss = CELLSPLIT_CROSS_ENTROPY;
    }
    return plan;
  }
};

// What a run starts from.
struct Start {
  Values features, targets, weights;
};

// A run's time, and the last net's weights or the fitness of all.
struct Outcome {
  double seconds = 0;
  Values values;
};

Start draw_samples(const Job& job, uint64_t seed) {
  const int outputs = job.widths.back();
  Random random(seed);
  Start start = {Values(job.samples * job.widths.front()), Values(job.samples * outputs)};
  for (double& value : start.features) value = random.unit();
  if (job.plan().loss == CELLSPLIT_CROSS_ENTROPY) {
    for (int s = 0; s < job.samples; ++s) start.targets[(s * outputs) + random.below(outputs)] = 1;
  } else {
    for (double& value : start.targets) value = random.unit();
  }
  return start;
}

Outcome train(const Job& job, const Mlp& mlp, const Dataset& dataset, Start& start, bool restart) {
  const auto options = sized<cellsplit_train_options>({.epochs = job.rounds,
                                                       .batch = job.batch,
                                                       .optimizer = CELLSPLIT_SGD,
                                                       .learning_rate = kRate,
                                                       .momentum = kMomentum,
                                                       .in_order = 1});
  const Step run = [&] { ok(cellsplit_mlp_train(mlp, dataset, &options, nullptr, nullptr)); };
  const Step reset = [&] { ok(cellsplit_mlp_set_weights(mlp, CELLSPLIT_ENSEMBLE, start.weights.data())); };
  ok(cellsplit_mlp_get_weights(mlp, CELLSPLIT_ENSEMBLE, start.weights.data()));
  run();
  Values last(start.weights.size() / job.nets);
  ok(cellsplit_mlp_get_weights(mlp, job.nets - 1, last.data()));
  return {median_seconds(run, restart ? reset : Step{}), last};
}

Outcome evolve(const Job& job, const Population& population, Start& start) {
  Values fitness(job.nets);
  const Step run = [&] {
    ok(cellsplit_population_step(population, job.rounds, nullptr));
    ok(cellsplit_population_fitness(population, fitness.data()));
  };
  ok(cellsplit_population_get_weights(population, CELLSPLIT_ENSEMBLE, start.weights.data()));
  run();
  const Values first = fitness;
  return {median_seconds(run), first};
}

// Fills in the first weights. On the GPU each timed run goes on from the one before, so that the weights are
// resident, as the peers' are.
Outcome run_ours(const Job& job, const Context& context, Start& start, uint64_t seed, bool restart = false) {
  const NetPlan plan = job.plan();
  const auto view = sized<cellsplit_dataset_view>({.samples = job.samples,
                                                   .inputs = job.widths.front(),
                                                   .outputs = job.widths.back(),
                                                   .features = start.features.data(),
                                                   .targets = start.targets.data()});
  Dataset dataset;
  ok(cellsplit_dataset_init(dataset.out(), context, &view));
  const auto net = sized<cellsplit_mlp_options>({.layers = plan.layers(),
                                                 .widths = plan.widths.data(),
                                                 .activations = plan.activations.data(),
                                                 .loss = plan.loss,
                                                 .precision = job.precision,
                                                 .members = job.nets,
                                                 .seed = seed});
  start.weights.resize(job.nets * plan.parameters());
  if (job.evolves) {
    const auto rules = sized<cellsplit_population_options>(
        {.individuals = job.nets, .seed = seed, .crossover = 0.9, .difference = 0.5});
    Population population;
    ok(cellsplit_population_init(population.out(), dataset, &net, &rules));
    return evolve(job, population, start);
  }
  Mlp mlp;
  ok(cellsplit_mlp_init(mlp.out(), context, &net));
  return train(job, mlp, dataset, start, restart);
}

double distance(const Values& a, const Values& b) {
  return std::sqrt(std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                                         [](double x, double y) { return (x - y) * (x - y); }));
}

// Trained weights must end close, for the way that they moved. Evolution draws other random numbers than its
// peer, so only its mean fitness can be close.
void report(Bench& bench, const std::string& work, const Job& job, const Values& last_start,
            const Outcome& ours, const std::string& peer, const Outcome& theirs) {
  if (ours.values.size() != theirs.values.size()) throw std::runtime_error(peer + " gave a wrong size");
  const auto sum = [](const Values& values) { return std::reduce(values.begin(), values.end()); };
  const double error = job.evolves
                           ? std::abs((sum(ours.values) / sum(theirs.values)) - 1)
                           : distance(ours.values, theirs.values) / distance(last_start, theirs.values);
  const double tolerance = job.evolves || job.is_float() ? 0.05 : 1e-9;
  std::ostringstream note;
  note.precision(1);
  note << (job.evolves ? "mean fitness differs by " : "weights differ by ") << error;
  bench.report({work, ours.seconds, peer, theirs.seconds, job.target, error < tolerance, note.str()});
}

Values last_net(const Job& job, const Start& start) {
  return {start.weights.end() - job.plan().parameters(), start.weights.end()};
}

void write_values(const ScratchFolder& folder, const std::string& name, const Values& values) {
  folder.write(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)});
}

Outcome read_answer(const std::filesystem::path& path) {
  const std::string bytes = contents_of(path);
  Values values(bytes.size() / sizeof(double));
  std::memcpy(values.data(), bytes.data(), values.size() * sizeof(double));
  return {values.at(0), {values.begin() + 1, values.end()}};
}

void run_against(Bench& bench, const std::string& peer, const std::string& module, std::vector<Job> jobs) {
  constexpr int kUnavailable = 77;  // see mlp_jobs.py
  std::erase_if(jobs, [&](const Job& job) { return !bench.wants_on_gpu(job.work()); });
  if (jobs.empty()) return;
  const auto skip_all = [&](const std::string& reason) {
    for (const Job& job : jobs) bench.skip(job.work(), reason);
  };
  const ScratchFolder folder;
  const std::string probe = "from importlib.util import find_spec; assert find_spec('" + module + "')";
  if (run_in(folder, "python3 -c " + shell_word(probe)).status != 0)
    return skip_all("python3 has no " + peer);

  const Context context = make_context(CELLSPLIT_CUDA);
  std::vector<std::pair<Values, Outcome>> ours;
  std::string list;
  for (const Job& job : jobs) {
    const std::string name = std::to_string(ours.size());
    Start start = draw_samples(job, bench.seed());
    const Outcome outcome = run_ours(job, context, start, bench.seed());
    ours.emplace_back(last_net(job, start), outcome);
    write_values(folder, name + ".features", start.features);
    write_values(folder, name + ".targets", start.targets);
    write_values(folder, name + ".weights", start.weights);
    list.append(list.empty() ? "[" : ",").append(job.json());
  }
  folder.write("jobs.json", list + "]");

  const Run run = run_in(folder, "XLA_PYTHON_CLIENT_PREALLOCATE=false python3 -B " +
                                     shell_word(program_path("mlp_" + module + ".py")) + " .");
  if (run.status == kUnavailable) return skip_all(peer + " sees no GPU");
  if (run.status != 0) throw std::runtime_error(peer + " failed: " + run.err);
  for (size_t i = 0; i < jobs.size(); ++i) {
    report(bench, jobs[i].work(), jobs[i], ours[i].first, ours[i].second, peer,
           read_answer(folder / (std::to_string(i) + ".answer")));
  }
}

template <class Real>
Outcome train_plainly(const Job& job, const Start& start) {
  const NetPlan plan = job.plan();
  const std::vector<Real> features(start.features.begin(), start.features.end());
  const std::vector<Real> targets(start.targets.begin(), start.targets.end());
  Outcome outcome;
  outcome.seconds = peer_seconds([&] {
    for (auto first = start.weights.begin(); first != start.weights.end(); first += plan.parameters()) {
      PlainNet<Real> net(plan, {first, first + plan.parameters()});
      for (int epoch = 0; epoch < job.rounds; ++epoch)
        net.train_epoch(features, targets, {CELLSPLIT_SGD, 1, kRate, kMomentum});
      outcome.values.assign(net.weights.begin(), net.weights.end());
    }
  });
  return outcome;
}

void run_on_one_thread(Bench& bench, const Job& job) {
  const std::string work = job.work() + ", 1 CPU thread";
  if (!bench.wants(work)) return;
  Start start = draw_samples(job, bench.seed());
  const Outcome ours = run_ours(job, make_context(CELLSPLIT_CPU, 1), start, bench.seed(), true);
  report(bench, work, job, last_net(job, start), ours, "plain trainer",
         job.is_float() ? train_plainly<float>(job, start) : train_plainly<double>(job, start));
}

void run_nets(Bench& bench) {
  constexpr cellsplit_precision kPrecisions[] = {CELLSPLIT_DOUBLE, CELLSPLIT_FLOAT};
  const std::vector<int> main_shape = {16, 64, 1};
  std::vector<Job> jobs;
  const auto add_sizes = [&](const std::vector<int>& widths, int many, int epochs, Target target) {
    for (const int nets : {64, many}) {
      for (const cellsplit_precision precision : kPrecisions)
        jobs.push_back({widths, precision, nets, 4, epochs, target});
    }
  };
  add_sizes(main_shape, 4096, 1000, {5, 10});
  add_sizes({2, 8, 1}, 4096, 1000, {2, 5});
  add_sizes({30, 50, 20, 3}, 1024, 250, {2, 5});
  add_sizes({64, 128, 10}, 1024, 250, {2, 5});
  jobs.push_back({main_shape, CELLSPLIT_FLOAT, 256, 64, 100, {2, 4}, 1, true});
  jobs.push_back({main_shape, CELLSPLIT_FLOAT, 4096, 1024, 100, {2, 4}, 1, true});
  run_against(bench, "JAX", "jax", jobs);
  run_against(bench, "PyTorch", "torch", {{{784, 256, 10}, CELLSPLIT_FLOAT, 1, 12800, 2, {1, 2}, 128}});
  for (const cellsplit_precision precision : kPrecisions)
    run_on_one_thread(bench, {main_shape, precision, 64, 4, 1000, {2, 4}});
}

const Suite kSuite("mlp", run_nets);

}  // namespace
}  // namespace cellsplit::test
