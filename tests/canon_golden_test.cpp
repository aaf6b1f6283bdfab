// Users store forms and hashes, so they change only together with the version in their tag. After such a
// change:
//   cellsplit_tests '[print-golden]' -o /dev/null | grep '^{' > tests/canon_golden.inc
#include <iostream>

#include "canon_testing.hpp"

using namespace cellsplit::test;

namespace {

struct Golden {
  const char* name;
  const char* form;
  const char* refinement;
};

constexpr Golden kGolden[] = {
#include "canon_golden.inc"
};

// One graph for a whole series, colored by its members' hashes, keeps the table short.
TestGraph digest_of(const Solver& solver, int count, const std::function<TestGraph(int)>& make) {
  std::vector<uint64_t> colors;
  for (int i = 0; i < count; ++i) {
    const TestGraph graph = make(i);
    for (const std::string& hash : {solver.form(graph).hash, refined(solver.handle(graph)).hash}) {
      colors.push_back(std::stoull(hash.substr(hash.size() - 16), nullptr, 16));
    }
  }
  return ordered_path(2 * count, colors);
}

std::vector<Sample> golden_samples(const Solver& solver) {
  std::vector<Sample> samples = symmetric_samples();
  for (const Sample& sample : family_samples(150)) samples.push_back({sample.name + " 150", sample.graph});
  for (const char* name : {"road", "tree", "grid", "cubic", "hypercube"}) {
    samples.push_back({std::string(name) + " 5000", family(name, 5000)});
  }
  samples.insert(samples.end(),
                 {{"nothing", {}},
                  {"one vertex", from_edges(1, {})},
                  {"Paley 101", paley(101)},
                  {"Latin square 10", latin_square_graph(10, 1)},
                  {"multipede 60", multipede(60, 1)},
                  {"CFI over cubic 40", cfi(family("cubic", 40), true)},
                  {"two cubic 500", disjoint_union({family("cubic", 500, 1), family("cubic", 500, 2)})}});

  const auto add_series = [&](const char* name, int count, const std::function<TestGraph(int)>& make) {
    samples.push_back({name, digest_of(solver, count, make)});
  };
  const std::vector<Features> features = every_feature_set();
  add_series("series: small simple", 200, [](int i) { return mixed_graph(2 + i % 15, i % 41, {}, i); });
  add_series("series: small cubic", 60, [](int i) { return family("cubic", 6 + i % 20, i); });
  add_series("series: circulants", 100, [](int i) { return circulant(8 + i % 25, {1 + i % 3, 2 + i % 7}); });
  add_series("series: every feature", 64,
             [&](int i) { return doubled(mixed_graph(20, 25, features[i % 32], i)); });
  add_series("series: Latin squares", 20, [](int i) { return latin_square_graph(5 + i % 4, i); });
  add_series("series: covers", 60,
             [](int i) { return lift(lift(complete_graph(4 + i % 3), 2, i), 2 + i % 4, i); });
  add_series("series: nested simple", 100, [](int i) { return nested_graph(20 + i, true, i).graph; });
  add_series("series: nested", 100, [](int i) { return nested_graph(20 + i, false, i).graph; });
  return samples;
}

}  // namespace

TEST_CASE("forms and refinement hashes are the pinned ones", "[canon][golden]") {
  on_every_backend([](const Backend& backend) {
    const Solver solver(backend.context());
    const std::vector<Sample> samples = golden_samples(solver);
    REQUIRE(samples.size() == std::size(kGolden));
    for (size_t i = 0; i < samples.size(); ++i) {
      CAPTURE(kGolden[i].name);
      CHECK(solver.form(samples[i].graph).hash == kGolden[i].form);
      CHECK(refined(solver.handle(samples[i].graph)).hash == kGolden[i].refinement);
    }
  });
}

TEST_CASE("print the table of pinned hashes", "[.][print-golden]") {
  const Solver solver;
  for (const auto& [name, graph] : golden_samples(solver)) {
    std::cout << "{\"" << name << "\", \"" << checked_form(solver, graph).hash << "\", \""
              << refined(solver.handle(graph)).hash << "\"},\n";
  }
}
