// However a refinement runs, and however the vertices are numbered, the result is the same.
#include "refine_testing.hpp"

#include "support/nauty_peer.hpp"

using namespace cellsplit::test;

namespace {

// Adds hubs joined to all vertices below their reach.
TestGraph with_hubs(const TestGraph& base, const std::vector<int>& reaches) {
  std::vector<Edge> arcs = base.arcs();
  int hub = base.vertices;
  for (const int reach : reaches) {
    for (int v = 0; v < reach; ++v) arcs.insert(arcs.end(), {{hub, v}, {v, hub}});
    ++hub;
  }
  TestGraph result = from_arcs(hub, arcs);
  result.directed = base.directed;
  return shuffled(result, 1);
}

std::vector<Sample> demanding_samples() {
  const TestGraph tree = family("tree", 24'000);
  return {{"hubs", with_hubs(tree, {23'000, 21'000, 3000, 600, 100, 40})},
          {"twin hubs", with_hubs(tree, {22'000, 22'000, 22'000, 1500, 1500, 70, 70})},
          {"mirrored hubs", doubled(with_hubs(family("road", 22'500), {21'000}))},
          {"twin hubs in a digraph", with_hubs(family("web", 21'000), {20'500, 20'500})},
          {"dense twins", doubled(family("dense", 400))},
          {"star", family("star", 30'000)},
          {"path", family("path", 1001)},
          {"many paths", shuffled(disjoint_union(std::vector<TestGraph>(300, ordered_path(90))), 1)},
          {"grid", family("grid", 14'400)},
          {"tailed", family("tailed", 1500)},
          {"skewed", doubled(family("skewed", 10'000))},
          {"random", family("random", 20'000)},
          {"every feature", doubled(mixed_graph(8000, 12'000, kEveryFeature, 1))},
          {"dense with every feature", doubled(mixed_graph(150, 15'000, kEveryFeature, 1))}};
}

std::vector<cellsplit_tuning> tunings_for(const Backend& backend) {
  std::vector<cellsplit_tuning> tunings = {
      {}, {.gather = CELLSPLIT_GATHER_PUSH}, {.gather = CELLSPLIT_GATHER_PULL}};
  if (!backend.is_cuda()) return tunings;
  for (const int gather : {CELLSPLIT_GATHER_AUTO, CELLSPLIT_GATHER_PUSH, CELLSPLIT_GATHER_PULL}) {
    tunings.push_back({.gather = gather, .handoff = CELLSPLIT_HANDOFF_NEVER});
  }
  tunings.push_back({.handoff = CELLSPLIT_HANDOFF_EVERY_ROUND});
  tunings.push_back({.handoff = CELLSPLIT_HANDOFF_NEVER, .max_blocks = 1});
  tunings.push_back({.handoff = CELLSPLIT_HANDOFF_NEVER, .max_blocks = 3, .shared_memory_limit = 32'768});
  return tunings;
}

// Refines each sample on every back end with every tuning.
void check_every_path(const std::vector<Sample>& samples, const std::vector<Refinement>& expected,
                      const cellsplit_refine_options& options = {}) {
  for (const Backend& backend : backends()) {
    for (const cellsplit_tuning& tuning : tunings_for(backend)) {
      const Context context = backend.context(tuning);
      for (size_t i = 0; i < samples.size(); ++i) {
        CAPTURE(backend.name, tuning.gather, tuning.handoff, tuning.max_blocks, samples[i].name);
        const Refinement result = refined_on(context, samples[i].graph, options);
        CHECK(result == expected[i]);
        CHECK(result.stats.collisions == 0);
      }
    }
  }
}

// The one-thread results, checked against the reference or, where that would be slow, Traces.
std::vector<Refinement> checked_results(const std::vector<Sample>& samples) {
  std::vector<Refinement> results;
  for (const auto& [name, input] : samples) {
    INFO(name);
    results.push_back(refined_serially(input));
    if (input.directed || input.vertices <= 200) {
      check_against(weisfeiler_leman(input), results.back());
    } else {
      Partition theirs = unit_partition(input.vertices);
      refine_with_traces(input, theirs);
      CHECK((unordered(results.back().cells) == unordered(theirs.cells())));
    }
  }
  return results;
}

}  // namespace

TEST_CASE("every back end and tuning refines small graphs alike", "[refine]") {
  const std::vector<Sample> samples = small_samples();
  check_every_path(samples, checked_results(samples));

  const cellsplit_refine_options limited = {.limit_rounds = 1, .max_rounds = 2};
  std::vector<Refinement> expected;
  for (const Sample& sample : samples) expected.push_back(refined_serially(sample.graph, limited));
  check_every_path(samples, expected, limited);
}

TEST_CASE("every back end and tuning refines hubs, twins, paths and grids alike", "[refine]") {
  const std::vector<Sample> samples = demanding_samples();
  check_every_path(samples, checked_results(samples));
}

TEST_CASE("every back end and tuning refines a few representative graphs alike", "[refine][sanitize]") {
  const std::vector<Sample> samples = {
      {"twin hubs", with_hubs(family("random", 2500), {2400, 2400, 300, 300, 40, 40})},
      {"grid", family("grid", 100)},
      {"every feature", doubled(mixed_graph(60, 90, kEveryFeature, 1))}};
  check_every_path(samples, checked_results(samples));
}

TEST_CASE("large graphs refine alike on any number of threads and on the device", "[refine]") {
  for (const char* name : {"skewed", "road", "tree"}) {
    const TestGraph input = family(name, 150'000);
    const Refinement expected = checked_results({{name, input}}).front();
    for (const int threads : {2, 5, 16}) {
      CAPTURE(name, threads);
      CHECK(refined_on(make_context(CELLSPLIT_CPU, threads), input) == expected);
    }
    for (const Backend& backend : backends()) {
      CAPTURE(name, backend.name);
      if (backend.kind != CELLSPLIT_CPU) CHECK(refined_on(backend.context(), input) == expected);
    }
  }
}

TEST_CASE("stats and counters say where a refinement ran", "[refine]") {
  const TestGraph input = family("grid", 900);
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context({.handoff = CELLSPLIT_HANDOFF_NEVER});
    const cellsplit_refine_stats stats = refined_on(context, input).stats;
    if (backend.is_cuda()) {
      CHECK(stats.device_rounds == stats.rounds);
      CHECK(counters_of(context).last_backend == CELLSPLIT_CUDA);

      backend.retune(context, {.handoff = CELLSPLIT_HANDOFF_EVERY_ROUND});
      const int device_rounds = refined_on(context, input).stats.device_rounds;
      CHECK(device_rounds > 0);
      CHECK(device_rounds < stats.rounds);
    } else if (backend.kind == CELLSPLIT_CPU) {
      CHECK(stats.device_rounds == 0);
      CHECK(counters_of(context).last_backend == CELLSPLIT_CPU);
      CHECK(counters_of(context).launches == 0);
    }
  });
}

TEST_CASE("cell order and hash do not depend on vertex numbers or row layout", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const auto& [name, input] : small_samples()) {
      const Refinement original = refined_on(context, input);
      for (uint64_t seed = 1; seed <= 3; ++seed) {
        INFO(name << ", relabeling " << seed);
        const std::vector<int> new_name = Random(seed).permutation(input.vertices);
        const Refinement renamed = refined_on(context, scattered(relabeled(input, new_name), seed));
        std::vector<int> expected(input.vertices);
        for (int v = 0; v < input.vertices; ++v) expected[new_name[v]] = original.cells[v];
        CHECK(renamed.cells == expected);
        CHECK(renamed.hash == original.hash);
      }
    }
  });
}

TEST_CASE("colliding signatures are caught, and the partition stays exact", "[refine]") {
  const int bits = GENERATE(1, 2, 3, 4);
  std::vector<Sample> samples = small_samples();
  samples.push_back({"twin hubs", with_hubs(family("tree", 2500), {2400, 2400, 2399, 300, 300, 299})});
  const Context serial = make_context(CELLSPLIT_CPU, 1);
  tune(serial, {.signature_bits = bits});

  for (const Backend& backend : backends()) {
    const Context context = backend.context({.handoff = CELLSPLIT_HANDOFF_NEVER, .signature_bits = bits});
    int collisions = 0;
    for (const Sample& sample : samples) {
      CAPTURE(bits, backend.name, sample.name);
      const Refinement result = refined_on(context, sample.graph);
      CHECK(unordered(result.cells) == unordered(refined_serially(sample.graph).cells));
      CHECK(result == refined_on(serial, sample.graph));
      collisions += result.stats.collisions;
    }
    CHECK(collisions > 0);
  }
}
