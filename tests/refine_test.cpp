// Refinement gives the right cells: known answers, the reference, nauty and Traces.
#include <algorithm>

#include "refine_testing.hpp"

#include "support/nauty_peer.hpp"

using namespace cellsplit::test;

TEST_CASE("refinement of small graphs with known answers", "[refine][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const auto cells = [&](const TestGraph& input) { return refined_on(context, input).stats.cells; };

    // Arcs count both ways, and neighbors are counted rather than collected in a set.
    CHECK(cells(from_arcs(4, {{0, 2}, {1, 2}})) == 3);
    CHECK(cells(from_arcs(4, {{0, 2}, {1, 3}})) == 2);
    CHECK(cells(from_edges(4, {{0, 1}, {0, 2}, {0, 3}})) == 2);

    // Cells are not orbits.
    CHECK(cells(disjoint_union({ordered_cycle(3), ordered_cycle(4)})) == 1);

    CHECK(cells(from_edges(4, {{0, 0}, {0, 1}, {1, 2}, {2, 3}})) == 4);
    CHECK(cells(from_edges(6, {{0, 1}, {0, 1}, {1, 2}, {2, 3}, {2, 3}, {3, 4}, {4, 5}, {4, 5}, {5, 0}})) ==
          1);
    CHECK(cells(from_edges(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 2}, {3, 0, 2}})) == 3);
    CHECK(cells(from_edges(4, {{0, 1, 1}, {1, 2, 2}, {2, 3, 1}, {3, 0, 2}})) == 1);
    CHECK(cells(ordered_path(3, {0, 0, uint64_t{1} << 63})) == 3);
    CHECK(cells(disjoint_union(std::vector<TestGraph>(1000, from_arcs(2, {{0, 1}})))) == 2);

    // Arcs in both directions between two vertices differ from one in and one out.
    CHECK(cells(from_arcs(5, {{0, 1}, {1, 0}, {2, 3}, {3, 4}, {4, 2}})) == 2);

    const Refinement path = refined_on(context, ordered_path(11));
    CHECK(path.stats.cells == 6);
    CHECK(path.stats.rounds == 5);
  });
}

TEST_CASE("refinement of graphs without vertices or edges", "[refine][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const int vertices : {0, 1, 2, 1000}) {
      CAPTURE(vertices);
      const Graph handle = make_graph(context, from_edges(vertices, {}).view());
      const Refinement result = refined(handle);
      CHECK(result.partition == unit_partition(vertices));
      CHECK(result.stats.cells == std::min(vertices, 1));
      CHECK(result.stats.rounds == 0);
      CHECK(refined_below(unit_partition(vertices), handle) == result);
    }
  });
}

TEST_CASE("refinement of every family equals the reference", "[refine]") {
  const std::vector<Sample> samples = family_samples(400);
  std::vector<std::vector<std::vector<int>>> expected;
  for (const Sample& sample : samples) expected.push_back(weisfeiler_leman(sample.graph));
  for (const Backend& backend : backends()) {
    const Context context = backend.context();
    for (size_t i = 0; i < samples.size(); ++i) {
      CAPTURE(backend.name, samples[i].name);
      const Refinement result = refined_on(context, samples[i].graph);
      check_against(expected[i], result);
      CHECK(result.stats.collisions == 0);
    }
  }
}

TEST_CASE("refinement of every kind of graph equals the reference", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (int seed = 1; seed <= 12; ++seed) {
      const int vertices = 1 + seed * seed;
      for (const Sample& sample : mixed_samples(vertices, vertices * (1 + seed % 4) / 2, seed)) {
        CAPTURE(sample.name);
        const TestGraph input = seed % 2 == 0 ? sample.graph : doubled(sample.graph);
        check_against(weisfeiler_leman(input), refined_on(context, input));
      }
    }
  });
}

TEST_CASE("refinement tells multisets of labels apart", "[refine]") {
  const std::vector<std::vector<uint64_t>> multisets = {
      {0}, {0, 0}, {1}, {1, 1}, {2}, {1, 2}, {3}, {0, 3}, {2, 2}, {1, 1, 2}, {1, 2, 2}, {1, 3}, {UINT64_MAX}};
  std::vector<Edge> edges;
  std::vector<Edge> loops;
  const int count = static_cast<int>(multisets.size());
  for (int i = 0; i < count; ++i) {
    for (const uint64_t label : multisets[i]) {
      edges.push_back({2 * i, 2 * i + 1, label});
      loops.push_back({i, i, label});
    }
  }
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    CHECK(refined_on(context, doubled(from_edges(2 * count, edges))).stats.cells == count);
    CHECK(refined_on(context, doubled(from_arcs(2 * count, edges))).stats.cells == 2 * count);
    CHECK(refined_on(context, doubled(from_edges(count, loops))).stats.cells == count);
  });
}

TEST_CASE("refinement agrees with nauty and Traces", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const auto name : family_names()) {
      CAPTURE(name);
      const TestGraph input = family(name, name == "dense" ? 300 : 3000, 2);
      if (input.directed) continue;
      const Graph handle = make_graph(context, input.view());

      std::vector<int> one_apart(input.vertices, 1);
      one_apart[7] = 0;
      for (const Partition& start : {unit_partition(input.vertices), partition_of(one_apart)}) {
        const std::vector<int> ours = unordered(refined_below(start, handle).cells);
        for (const auto refine_with_peer : {refine_with_nauty, refine_with_traces}) {
          Partition theirs = start;
          refine_with_peer(input, theirs);
          CHECK((ours == unordered(theirs.cells())));
        }
      }
    }
  });
}

TEST_CASE("refinement splits given cells where they stand", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    Random random(3);
    for (const Sample& sample : small_samples()) {
      CAPTURE(sample.name);
      const int n = sample.graph.vertices;
      // Any order inside cells, and any non-zero value in ptn, as nauty leaves them.
      Partition start{random.permutation(n), std::vector<int>(n)};
      for (int i = 0; i + 1 < n; ++i)
        start.ptn[i] = random.chance(0.03) ? 0 : 1 + random.below(NAUTY_INFINITY);
      const std::vector<int> start_cells = start.cells();
      const Graph handle = make_graph(context, sample.graph.view());

      const Refinement result = refined_below(start, handle);
      check_against(weisfeiler_leman(sample.graph, start_cells), result);
      CHECK(std::ranges::is_sorted(result.partition.lab, {}, [&](int v) { return start_cells[v]; }));
      CHECK(refined_below(partition_of(start_cells), handle) == result);

      start.ptn.back() = 1;
      CHECK(refined_below(start, handle) == result);

      const Refinement again = refined_below(result.partition, handle);
      CHECK(again.partition == result.partition);
      CHECK(again.stats.rounds == 0);
    }
  });
}

TEST_CASE("colors given with a call replace the graph's for that call", "[refine][sanitize]") {
  const TestGraph input = mixed_graph(200, 150, kEveryFeature, 4);
  TestGraph recolored = input;
  recolored.colors = mixed_graph(200, 0, {.colors = 2}, 5).colors;
  on_every_backend([&](const Backend& backend) {
    const Graph handle = make_graph(backend.context(), input.view());
    const Refinement result = refined(handle, {.colors = recolored.colors.data()});
    check_against(weisfeiler_leman(recolored), result);
    CHECK(result == refined_serially(recolored));
    CHECK(refined_below(unit_partition(200), handle, {.colors = recolored.colors.data()}) == result);
    CHECK(refined(handle) == refined_serially(input));
  });
}

TEST_CASE("each output of a refinement is optional", "[refine]") {
  const TestGraph input = family("tree", 500);
  const Refinement expected = refined_serially(input);
  on_every_backend([&](const Backend& backend) {
    const Graph handle = make_graph(backend.context(), input.view());
    Partition partition = unit_partition(input.vertices);
    ok(cellsplit_refine(handle, partition.lab.data(), partition.ptn.data(), nullptr, nullptr));
    CHECK(partition == expected.partition);

    auto options = sized<cellsplit_refine_options>({.from_colors = 1});
    auto stats = sized<cellsplit_refine_stats>();
    ok(cellsplit_refine(handle, nullptr, nullptr, &options, &stats));
    CHECK(stats.cells == expected.stats.cells);

    std::vector<int> cells(input.vertices);
    options.cells = cells.data();
    ok(cellsplit_refine(handle, nullptr, nullptr, &options, nullptr));
    CHECK(cells == expected.cells);
  });
}

TEST_CASE("a round limit and the history follow the reference round by round", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const Sample& sample : small_samples()) {
      const int n = sample.graph.vertices;
      const Graph handle = make_graph(context, sample.graph.view());
      std::vector<std::vector<int>> cells_after;
      for (int limit = 0; limit <= 5; ++limit) {
        CAPTURE(sample.name, limit);
        std::vector<int> history((limit + 1) * n + 1, -1);
        const Refinement result =
            refined(handle, {.limit_rounds = 1, .max_rounds = limit, .history = history.data()});
        check_against(weisfeiler_leman(sample.graph, {}, limit), result);
        CHECK(refined(handle, {.limit_rounds = 1, .max_rounds = limit}) == result);

        cells_after.push_back(result.cells);
        for (int round = 0; round <= limit; ++round) {
          CHECK(std::ranges::equal(std::span(history).subspan(round * n, n), cells_after[round]));
        }
        CHECK(history.back() == -1);
      }
      CHECK(refined(handle, {.limit_rounds = 1, .max_rounds = INT_MAX}).partition ==
            refined(handle).partition);
    }
  });
}
