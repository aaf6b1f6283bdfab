// Forms, isomorphisms and groups of graphs whose answers are known.
#include "canon_testing.hpp"

#include "cellsplit/nauty.h"
#include "support/nauty_peer.hpp"

using namespace cellsplit::test;

namespace {

void on_every_solver(const std::function<void(const Solver&)>& body) {
  on_every_backend([&](const Backend& backend) { body(Solver(backend.context())); });
}

std::string order_of(const Solver& solver, const TestGraph& graph) {
  return checked_group(solver, graph).order;
}

}  // namespace

TEST_CASE("colors are values in a form, not ranks", "[canon][sanitize]") {
  on_every_solver([](const Solver& solver) {
    constexpr uint64_t kLarge = uint64_t{1} << 63;
    CHECK_FALSE(checked_isomorphic(solver, ordered_path(3, {5, 7, 5}), ordered_path(3, {5, 9, 5})));
    CHECK_FALSE(checked_isomorphic(solver, ordered_path(3, {1, 2, 1}), ordered_path(3, {2, 1, 2})));
    CHECK_FALSE(checked_isomorphic(solver, ordered_path(3, {kLarge, 0, 0}), ordered_path(3)));
    CHECK_FALSE(checked_isomorphic(solver, with_color(petersen(), 1), with_color(petersen(), kLarge + 1)));
    CHECK(checked_isomorphic(solver, ordered_path(3, {kLarge, 0, 1}), ordered_path(3, {1, 0, kLarge})));
  });
}

TEST_CASE("loops, parallel edges, labels and arcs are part of a form", "[canon][sanitize]") {
  on_every_solver([](const Solver& solver) {
    const TestGraph loop_at_end = from_edges(4, {{0, 0}, {0, 1}, {1, 2}, {2, 3}});
    CHECK_FALSE(checked_isomorphic(solver, loop_at_end, from_edges(4, {{1, 1}, {0, 1}, {1, 2}, {2, 3}})));
    CHECK(order_of(solver, loop_at_end) == "1");
    CHECK_FALSE(checked_isomorphic(solver, from_edges(1, {{0, 0, 5}}), from_edges(1, {{0, 0, 6}})));
    CHECK_FALSE(checked_isomorphic(solver, from_edges(1, {{0, 0}}), from_edges(1, {{0, 0}, {0, 0}})));

    const TestGraph benzene =
        from_edges(6, {{0, 1}, {0, 1}, {1, 2}, {2, 3}, {2, 3}, {3, 4}, {4, 5}, {4, 5}, {5, 0}});
    CHECK(order_of(solver, benzene) == "6");
    CHECK_FALSE(checked_isomorphic(solver, benzene, ordered_cycle(6)));

    const TestGraph paired = from_edges(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 2}, {3, 0, 2}});
    const TestGraph alternating = from_edges(4, {{0, 1, 1}, {1, 2, 2}, {2, 3, 1}, {3, 0, 2}});
    CHECK_FALSE(checked_isomorphic(solver, paired, alternating));
    CHECK(order_of(solver, paired) == "2");
    CHECK(order_of(solver, alternating) == "4");

    const TestGraph converging = from_arcs(4, {{0, 2}, {1, 2}});
    CHECK_FALSE(checked_isomorphic(solver, converging, from_arcs(4, {{0, 2}, {1, 3}})));
    CHECK_FALSE(checked_isomorphic(solver, converging, from_arcs(4, {{2, 0}, {2, 1}})));
    CHECK(checked_group(solver, converging).orbits == std::vector{0, 0, 2, 3});
    CHECK(checked_group(solver, from_arcs(4, {{0, 2}, {1, 3}})).orbits == std::vector{0, 0, 2, 2});
  });
}

TEST_CASE("a form does not depend on how the graph is spelled", "[canon]") {
  on_every_solver([](const Solver& solver) {
    // On both sides of the size where small simple graphs take a path of their own.
    for (const TestGraph& plain :
         {ordered_path(5), petersen(), shrikhande(), paley(17), family("road", 100)}) {
      CAPTURE(plain.vertices);
      TestGraph zeros = with_color(plain, 0);
      zeros.labels.resize(zeros.neighbors.size());
      const TestGraph both_ways = from_arcs(plain.vertices, plain.arcs());
      for (const TestGraph& spelling : {zeros, both_ways}) {
        CHECK(checked_form(solver, spelling).same_class(solver.form(plain)));
        CHECK(checked_isomorphic(solver, spelling, shuffled(plain, 1)));
      }
      CHECK(form_of(solver.canon(), plain.csr_view()) == solver.form(plain));
      CHECK(form_of(solver.canon(), solver.handle(plain)) == solver.form(plain));
    }
    const TestGraph rich = doubled(mixed_graph(12, 30, {.loops = true, .parallel = true, .labels = 3}, 1));
    CHECK(checked_isomorphic(solver, rich, from_arcs(rich.vertices, shuffled(rich, 1).arcs())));
  });
}

TEST_CASE("a sparsegraph's capacities do not matter to its form", "[canon]") {
  const Solver solver;
  for (const TestGraph& plain : {petersen(), chang(1)}) {
    const TestGraph with_gaps = scattered(plain, 1);
    const sparsegraph rows = sparsegraph_of(with_gaps);
    REQUIRE(rows.elen == 0);
    CHECK(form_of(solver.canon(), cellsplit_sparsegraph_view(&rows, 0)).same_class(solver.form(plain)));
  }
}

TEST_CASE("a graph in device memory has the same form", "[canon][sanitize]") {
  if (!gpu_or_skip()) return;
  const Solver solver(make_context(CELLSPLIT_CUDA));
  for (const TestGraph& input :
       {petersen(), family("tree", 300), doubled(mixed_graph(30, 40, kEveryFeature, 1))}) {
    CHECK(form_of(solver.canon(), DeviceGraph(input).view()) == Solver().form(input));
  }
}

TEST_CASE("cells are not orbits, and refinement is no isomorphism test", "[canon][sanitize]") {
  on_every_solver([](const Solver& solver) {
    const TestGraph unlike_cycles = disjoint_union({ordered_cycle(3), ordered_cycle(4)});
    CHECK(refined(solver.handle(unlike_cycles)).stats.cells == 1);
    check_group(solver, unlike_cycles, {{0, 0, 0, 3, 3, 3, 3}, "48"});

    const TestGraph triangles = copies(ordered_cycle(3), 2);
    CHECK(refined(solver.handle(triangles)).hash == refined(solver.handle(ordered_cycle(6))).hash);
    CHECK_FALSE(checked_isomorphic(solver, triangles, ordered_cycle(6)));
    CHECK(order_of(solver, ordered_cycle(6)) == "12");
    CHECK(order_of(solver, triangles) == "72");

    CHECK_FALSE(checked_isomorphic(solver, rook(4), shrikhande()));
    CHECK_FALSE(checked_isomorphic(solver, chang(1), chang(2)));
    CHECK_FALSE(checked_isomorphic(solver, cfi(petersen(), false), cfi(petersen(), true)));
  });
}

TEST_CASE("group orders are exact", "[canon]") {
  on_every_solver([](const Solver& solver) {
    CHECK(order_of(solver, family("star", 26)) == "15511210043330985984000000");
    check_group(solver, from_edges(4, {{0, 1}, {0, 2}, {0, 3}}), {{0, 1, 1, 1}, "6"});
    check_group(solver, ordered_path(11), {{0, 1, 2, 3, 4, 5, 4, 3, 2, 1, 0}, "2"});
    CHECK(order_of(solver, petersen()) == "120");
    CHECK(order_of(solver, shrikhande()) == "192");
    CHECK(order_of(solver, chang(0)) == "40320");
    CHECK(order_of(solver, chang(1)) == "384");
    CHECK(order_of(solver, chang(2)) == "96");
    CHECK(order_of(solver, chang(3)) == "360");
    CHECK(order_of(solver, paley(101)) == "5050");
    CHECK(order_of(solver, family("hypercube", 1024)) == "3715891200");

    const Symmetries arcs = checked_group(solver, shuffled(copies(from_arcs(2, {{0, 1}}), 1000), 1));
    CHECK(arcs.order == decimal_product(factorial_factors(1000)));
    CHECK(arcs.orbit_count == 2);
  });
}

TEST_CASE("isolated vertices are mapped, and a graph may be empty", "[canon][sanitize]") {
  on_every_solver([](const Solver& solver) {
    CHECK(checked_isomorphic(solver, from_edges(4, {{0, 1}}), from_edges(4, {{2, 3}})));
    CHECK_FALSE(checked_isomorphic(solver, from_edges(4, {{0, 1}}), from_edges(5, {{0, 1}})));

    const TestGraph nothing;
    CHECK(checked_form(solver, nothing).lab.empty());
    check_group(solver, nothing, {{}, "1"});
    CHECK(checked_isomorphic(solver, nothing, nothing));
    CHECK_FALSE(checked_isomorphic(solver, nothing, from_edges(1, {})));
  });
}

TEST_CASE("two colored paths have one form under every relabeling", "[canon]") {
  const TestGraph paths = from_edges(6, {{0, 4}, {1, 5}, {2, 4}, {3, 5}}, {0, 0, 1, 1, 2, 2});
  on_every_solver([&](const Solver& solver) {
    const Form form = solver.form(paths);
    for (Permutation names = permutation_of({}, 6); std::ranges::next_permutation(names).found;) {
      REQUIRE(solver.form(relabeled(paths, names)).same_class(form));
    }
  });
}

TEST_CASE("generators stay linear in size where groups are huge", "[canon]") {
  constexpr int kSize = 20'000;
  std::vector<Edge> heap;
  for (int v = 1; v < (1 << 14) - 1; ++v) heap.push_back({v, (v - 1) / 2});
  const std::vector<Sample> samples = {{"tree", family("tree", kSize)},
                                       {"binary tree", shuffled(from_edges((1 << 14) - 1, heap), 1)},
                                       {"star", family("star", kSize)},
                                       {"cliques", family("cliques", kSize)},
                                       {"one clique", complete_graph(300)},
                                       {"no edges", from_edges(kSize, {})},
                                       {"Petersen graphs", shuffled(copies(petersen(), kSize / 10), 1)}};
  const Solver solver;
  for (const auto& [name, input] : samples) {
    CAPTURE(name);
    const Symmetries group = checked_group(solver, input);
    size_t moves = 0;
    for (const Moves& generator : group.generators) moves += generator.size();
    CHECK(moves <= size_t{6} * input.vertices);
  }
}
