// The refinement hash is equal exactly when refinement cannot tell two graphs apart.
#include <map>

#include "refine_testing.hpp"

using namespace cellsplit::test;

namespace {

// Numbers the graphs by first appearance of their hash.
std::vector<int> hash_classes(const Context& context, const std::vector<TestGraph>& graphs,
                              const cellsplit_refine_options& options) {
  std::map<std::string, int> numbers;
  std::vector<int> classes;
  for (const TestGraph& graph : graphs) {
    classes.push_back(
        numbers.try_emplace(refined_on(context, graph, options).hash, numbers.size()).first->second);
  }
  return classes;
}

void check_hash_classes(const Context& context, const std::vector<TestGraph>& graphs) {
  CHECK(hash_classes(context, graphs, {}) == weisfeiler_leman_classes(graphs));
  for (const int limit : {0, 1, 2, 3}) {
    CAPTURE(limit);
    CHECK(hash_classes(context, graphs, {.limit_rounds = 1, .max_rounds = limit}) ==
          weisfeiler_leman_classes(graphs, limit));
  }
}

}  // namespace

TEST_CASE("the refinement hash on pairs with known answers", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const auto hash = [&](const TestGraph& graph) { return refined_on(context, graph).hash; };

    // Colors and labels are values, not ranks.
    CHECK(hash(ordered_path(3, {5, 7, 5})) != hash(ordered_path(3, {5, 9, 5})));
    CHECK(hash(ordered_path(3, {1, 2, 1})) != hash(ordered_path(3, {2, 1, 2})));
    CHECK(hash(ordered_path(2, {0, 0})) != hash(ordered_path(2, {uint64_t{1} << 63, uint64_t{1} << 63})));
    CHECK(hash(from_edges(2, {{0, 1, 5}})) != hash(from_edges(2, {{0, 1, 6}})));
    CHECK(hash(from_edges(1, {{0, 0, 5}})) != hash(from_edges(1, {{0, 0, 6}})));

    CHECK(hash(from_edges(4, {{0, 0}, {0, 1}, {1, 2}, {2, 3}})) !=
          hash(from_edges(4, {{1, 1}, {0, 1}, {1, 2}, {2, 3}})));
    CHECK(hash(from_edges(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 2}, {3, 0, 2}})) !=
          hash(from_edges(4, {{0, 1, 1}, {1, 2, 2}, {2, 3, 1}, {3, 0, 2}})));
    CHECK(hash(from_arcs(3, {{0, 2}, {1, 2}})) != hash(from_arcs(3, {{2, 0}, {2, 1}})));

    // Regular graphs never split, but their size and degree still show.
    CHECK(hash(ordered_cycle(8)) != hash(ordered_cycle(9)));
    CHECK(hash(ordered_cycle(8)) != hash(family("hypercube", 8)));

    CHECK(hash(ordered_cycle(6)) == hash(doubled(ordered_cycle(3))));
    CHECK(hash(from_edges(4, {{0, 1}})) == hash(from_edges(4, {{2, 3}})));

    // NULL means 0 everywhere.
    TestGraph zeros = ordered_path(3, {0, 0, 0});
    zeros.labels.resize(zeros.neighbors.size());
    CHECK(hash(zeros) == hash(ordered_path(3)));
  });
}

TEST_CASE("the refinement hash separates the same simple graphs as the reference", "[refine]") {
  std::vector<TestGraph> graphs;
  for (int seed = 0; seed < 250; ++seed) graphs.push_back(mixed_graph(6, 3 + seed % 20, {}, seed));
  // These differ only after several rounds, or never.
  for (int cut = 1; cut <= 8; ++cut)
    graphs.push_back(disjoint_union({ordered_path(cut), ordered_path(16 - cut)}));
  for (int cut = 3; cut <= 13; ++cut) {
    graphs.push_back(disjoint_union({ordered_cycle(cut), ordered_path(16 - cut)}));
    graphs.push_back(disjoint_union({ordered_cycle(cut), ordered_cycle(16 - cut)}));
  }
  on_every_backend([&](const Backend& backend) { check_hash_classes(backend.context(), graphs); });
}

TEST_CASE("the refinement hash separates the same graphs of every kind as the reference", "[refine]") {
  std::vector<TestGraph> undirected;
  std::vector<TestGraph> directed;
  for (int seed = 1; seed <= 12; ++seed) {
    for (const Sample& sample : mixed_samples(2 + seed % 3, 1 + seed % 4, seed)) {
      (sample.graph.directed ? directed : undirected).push_back(sample.graph);
    }
  }
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    check_hash_classes(context, undirected);
    check_hash_classes(context, directed);
  });
}
