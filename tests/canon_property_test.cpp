// Seeded graphs against brute force and nauty, and every back end against the serial one.
#include <map>

#include "canon_testing.hpp"

using namespace cellsplit::test;

namespace {

void check_against_nauty(const Solver& solver, const TestGraph& graph) {
  checked_form(solver, graph, 3);
  check_group(solver, graph, group_by_nauty(graph));
}

void check_nested(int budget, int first_seed, int count) {
  const Solver solver;
  for (int seed = first_seed; seed < first_seed + count; ++seed) {
    const Construction nested = nested_graph(budget, seed % 2 == 0, seed);
    CAPTURE(budget, seed, nested.recipe);
    check_against_nauty(solver, shuffled(nested.graph, seed));
  }
}

void check_same_on_every_backend(const std::vector<Sample>& samples) {
  const Solver serial;
  std::vector<std::pair<Form, Symmetries>> expected;
  for (const Sample& sample : samples)
    expected.emplace_back(serial.form(sample.graph), serial.group(sample.graph));
  std::vector<Backend> all = backends();
  all.push_back({"cpu, 8 threads", CELLSPLIT_CPU, 8, 100});
  for (const Backend& backend : all) {
    const Solver solver(backend.context());
    for (size_t i = 0; i < samples.size(); ++i) {
      CAPTURE(backend.name, samples[i].name);
      const Graph graph = solver.handle(samples[i].graph);
      CHECK(solver.form(samples[i].graph) == expected[i].first);
      CHECK(form_of(solver.canon(), graph) == expected[i].first);
      CHECK(symmetries_of(graph) == expected[i].second);
    }
  }
}

// Moves one end of one edge or arc, which often leaves an isomorphic graph and often does not.
TestGraph rewired(const TestGraph& graph, uint64_t seed) {
  std::vector<Edge> edges = graph.arcs();
  if (!graph.directed) std::erase_if(edges, [](const Edge& arc) { return arc.from > arc.to; });
  Random random(seed);
  if (!edges.empty()) edges[random.below(static_cast<int>(edges.size()))].to = random.below(graph.vertices);
  return (graph.directed ? from_arcs : from_edges)(graph.vertices, edges, graph.colors);
}

}  // namespace

TEST_CASE("small graphs of every kind have the classes and groups that brute force finds", "[canon]") {
  const Solver solver;
  std::map<Drawing, std::string> hash_of_class;
  std::map<std::string, Drawing> class_of_hash;
  const auto check = [&](const TestGraph& graph) {
    CAPTURE(drawing_of(graph));
    const Drawing least = least_drawing(graph);
    const std::string hash = checked_form(solver, graph).hash;
    CHECK(hash_of_class.try_emplace(least, hash).first->second == hash);
    CHECK(class_of_hash.try_emplace(hash, least).first->second == least);
    check_group(solver, graph, group_by_brute_force(graph));
  };
  for (int seed = 1; seed <= 40; ++seed) {
    for (const Sample& sample : mixed_samples(1 + seed % 5, 1 + seed % 7, seed)) check(sample.graph);
  }
  for (int seed = 1; seed <= 4; ++seed) {
    for (const Sample& sample : mixed_samples(3, 1 + seed, seed)) check(doubled(sample.graph));
  }
  for (int seed = 1; seed <= 200; ++seed) check(nested_graph(6, false, seed).graph);
}

TEST_CASE("isomorphism verdicts on near misses agree with brute force", "[canon]") {
  const Solver solver;
  int isomorphic = 0;
  int tried = 0;
  for (int seed = 1; seed <= 12; ++seed) {
    for (const Sample& sample : mixed_samples(3 + seed % 3, 2 + seed % 5, seed)) {
      const TestGraph other = shuffled(rewired(sample.graph, ++tried), seed);
      CAPTURE(drawing_of(sample.graph), drawing_of(other));
      const bool expected = least_drawing(sample.graph) == least_drawing(other);
      CHECK(checked_isomorphic(solver, sample.graph, other) == expected);
      isomorphic += expected ? 1 : 0;
    }
  }
  CHECK(isomorphic > tried / 10);
  CHECK(isomorphic < tried * 9 / 10);
}

TEST_CASE("symmetric and regular graphs have nauty's groups", "[canon]") {
  const Solver solver;
  for (const auto& samples : {symmetric_samples(), small_samples()}) {
    for (const auto& [name, graph] : samples) {
      CAPTURE(name);
      check_against_nauty(solver, graph);
      CHECK(checked_isomorphic(solver, graph, scattered(shuffled(graph, 3), 3)));
    }
  }
}

TEST_CASE("regular graphs on both sides of the small-graph path have nauty's groups", "[canon]") {
  const Solver solver;
  for (int seed = 0; seed < 240; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const int size = 10 + seed % 10;
    const TestGraph graph =
        seed % 3 == 0 ? family("cubic", size, seed)
                      : circulant(size, {1 + random.below(8), 1 + random.below(8), random.below(8)});
    check_against_nauty(solver, shuffled(random.chance(0.3) ? complement(graph) : graph, seed));
  }
}

// Refinement leaves these one cell or a few, most of which are not orbits, so the search has to backtrack.
TEST_CASE("covers of regular graphs have nauty's groups", "[canon]") {
  const Solver solver;
  const std::vector<TestGraph> bases = {complete_graph(4),
                                        complete_graph(6),
                                        petersen(),
                                        paley(7),
                                        rook(3),
                                        family("hypercube", 8),
                                        join(from_edges(3, {}), from_edges(4, {}))};
  for (int seed = 0; seed < 350; ++seed) {
    CAPTURE(seed);
    const TestGraph cover = lift(lift(bases[seed % 7], 2 + seed % 2, seed), 1 + seed % 3, seed + 1);
    check_against_nauty(solver, shuffled(seed % 5 == 0 ? complement(cover) : cover, seed));
  }
}

TEST_CASE("nested twins, trees, components, joins and cores have nauty's groups", "[canon]") {
  check_nested(16, 0, 1000);
  check_nested(40, 1000, 1000);
  check_nested(90, 2000, 200);
}

TEST_CASE("many more nested graphs have nauty's groups", "[.][canon-slow]") {
  check_nested(24, 10'000, 30'000);
  check_nested(60, 40'000, 10'000);
}

// nauty takes too long on many of these.
TEST_CASE("large nested graphs keep their form and group order under relabeling", "[canon]") {
  const Solver solver;
  for (int seed = 0; seed < 40; ++seed) {
    const Construction nested = nested_graph(400, seed % 2 == 0, seed);
    CAPTURE(seed, nested.recipe);
    checked_form(solver, nested.graph);
    CHECK(checked_group(solver, nested.graph).order == solver.group(shuffled(nested.graph, seed)).order);
  }
}

TEST_CASE("large families keep their form under relabeling", "[canon]") {
  const Solver solver;
  for (const std::string_view name : family_names()) {
    CAPTURE(name);
    const TestGraph graph = family(name, name == "dense" ? 300 : 5000);
    checked_form(solver, graph);
    // Two copies have both groups, and at least one swap.
    const Symmetries one = checked_group(solver, graph);
    const Symmetries two = solver.group(doubled(graph));
    CHECK(two.orbit_count == one.orbit_count);
    CHECK(two.log10_order > 2 * one.log10_order + 0.3);
  }
}

TEST_CASE("labelings, forms and generators are the same on every back end", "[canon]") {
  std::vector<Sample> samples = symmetric_samples();
  for (const Sample& sample : small_samples()) samples.push_back(sample);
  for (int seed = 0; seed < 40; ++seed) {
    const Construction nested = nested_graph(120, seed % 2 == 0, seed);
    samples.push_back({nested.recipe, shuffled(nested.graph, seed)});
  }
  check_same_on_every_backend(samples);
}

TEST_CASE("large graphs give the same results on every back end", "[canon]") {
  std::vector<Sample> samples;
  for (const char* name : {"skewed", "road", "tree", "grid", "path", "cubic", "cliques", "web"}) {
    samples.push_back({name, family(name, 20'000)});
  }
  samples.push_back({"every feature", doubled(mixed_graph(10'000, 12'000, kEveryFeature, 1))});
  check_same_on_every_backend(samples);
}

TEST_CASE("a few graphs that reach each kernel give the same results on every back end",
          "[canon][sanitize]") {
  check_same_on_every_backend({{"road", family("road", 400)},
                               {"cubic", family("cubic", 600)},
                               {"cliques", family("cliques", 200)},
                               {"Chang", chang(2)},
                               {"every feature", doubled(mixed_graph(50, 60, kEveryFeature, 1))}});
}
