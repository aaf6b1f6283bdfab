#include "refine_testing.hpp"

using namespace cellsplit::test;

namespace {

std::vector<cellsplit_graph_view> views_of(const std::vector<TestGraph>& graphs) {
  std::vector<cellsplit_graph_view> views;
  for (const TestGraph& graph : graphs) views.push_back(graph.view());
  return views;
}

std::vector<TestGraph> graphs_of_every_kind(bool directed) {
  std::vector<TestGraph> graphs = {{.directed = directed}, directed ? from_arcs(3, {}) : from_edges(3, {})};
  for (const Sample& sample : mixed_samples(7, 8)) {
    if (sample.graph.directed != directed) continue;
    graphs.push_back(sample.graph);
    graphs.push_back(scattered(shuffled(sample.graph, 1), 2));
  }
  return graphs;
}

}  // namespace

TEST_CASE("a batch refines like the disjoint union", "[refine][batch][sanitize]") {
  const std::vector<TestGraph> simple = {family("tree", 30), ordered_cycle(5), ordered_path(9),
                                         family("tree", 30)};
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    for (const std::vector<TestGraph>& graphs :
         {simple, graphs_of_every_kind(false), graphs_of_every_kind(true)}) {
      const TestGraph whole = disjoint_union(graphs);
      const auto history = weisfeiler_leman(whole);
      std::vector<cellsplit_graph_view> views = views_of(graphs);
      views[2] = graphs[2].csr_view();

      std::vector<int> cells(whole.vertices);
      auto stats = sized<cellsplit_refine_stats>();
      ok(cellsplit_refine_batch(context, views.data(), views.size(), cells.data(), nullptr, &stats));
      CHECK(unordered(cells) == history.back());
      CHECK(cells == refined_serially(whole).cells);
      CHECK(stats.cells == partition_of(cells).cell_count());
      CHECK(stats.rounds == std::ssize(history) - 1);
    }
  });
}

TEST_CASE("a batch takes colors, a round limit and a history", "[refine][batch]") {
  const std::vector<TestGraph> graphs = graphs_of_every_kind(false);
  const std::vector<cellsplit_graph_view> views = views_of(graphs);
  TestGraph whole = disjoint_union(graphs);
  const int n = whole.vertices;
  whole.colors = mixed_graph(n, 0, {.colors = 2}, 1).colors;
  const auto expected = weisfeiler_leman(whole, {}, 1);

  on_every_backend([&](const Backend& backend) {
    std::vector<int> cells(n);
    std::vector<int> history(2 * n);
    const auto options = sized<cellsplit_refine_options>(
        {.colors = whole.colors.data(), .limit_rounds = 1, .max_rounds = 1, .history = history.data()});
    ok(cellsplit_refine_batch(backend.context(), views.data(), views.size(), cells.data(), &options,
                              nullptr));
    CHECK(unordered(cells) == expected.at(1));
    CHECK(unordered({history.begin(), history.begin() + n}) == expected.at(0));
    CHECK(std::vector<int>(history.begin() + n, history.end()) == cells);
  });
}

TEST_CASE("an empty batch has no cells", "[refine][batch]") {
  on_every_backend([](const Backend& backend) {
    auto stats = sized<cellsplit_refine_stats>({.cells = -1});
    ok(cellsplit_refine_batch(backend.context(), nullptr, 0, nullptr, nullptr, &stats));
    CHECK(stats.cells == 0);
  });
}

TEST_CASE("a bad graph in a batch is named", "[refine][batch]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    std::vector<TestGraph> graphs(20, from_edges(3, {{0, 1}}));
    std::vector<int> cells(60, -1);
    const auto refine = [&] {
      return cellsplit_refine_batch(context, views_of(graphs).data(), graphs.size(), cells.data(), nullptr,
                                    nullptr);
    };

    // A vertex of the union, but not of this graph.
    graphs[17].neighbors[0] = 4;
    check_failure(refine(), CELLSPLIT_INVALID_GRAPH, {"graph 17"});
    graphs[17].neighbors[0] = 2;
    check_failure(refine(), CELLSPLIT_INVALID_GRAPH, {"graph 17", "asymmetric"});
    graphs[17] = from_arcs(3, {{0, 1}});
    check_failure(refine(), CELLSPLIT_INVALID_GRAPH, {"graph 17"});

    check_failure(cellsplit_refine_batch(context, nullptr, 20, cells.data(), nullptr, nullptr),
                  CELLSPLIT_INVALID_ARGUMENT, {"NULL"});
    CHECK(cells == std::vector<int>(60, -1));
  });
}
