// Simple graphs of up to 16 vertices, which have a search of their own.
#include <bit>
#include <set>

#include "io_testing.hpp"
#include "support/canonical.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

TestGraph graph_where(int vertices, const std::function<bool(int, int)>& joined) {
  std::vector<Edge> edges;
  for (int w = 0; w < vertices; ++w) {
    for (int v = 0; v < w; ++v) {
      if (joined(v, w)) edges.push_back({v, w});
    }
  }
  return from_edges(vertices, edges);
}

bool has_edge(const TestGraph& graph, int v, int w) { return std::ranges::count(graph.row(v), w) > 0; }

TestGraph complement(const TestGraph& graph) {
  return graph_where(graph.vertices, [&](int v, int w) { return !has_edge(graph, v, w); });
}

// Whether the form is the graph under its labeling, and stays the same under random relabelings.
bool is_canonical(cellsplit_canon* canon, const TestGraph& graph, Random& random, int trials) {
  const Form form = form_of(canon, graph.view());
  bool right = same_graph(relabeled(form.graph, form.lab), graph);
  for (int trial = 0; trial < trials; ++trial)
    right &= form.same_class(form_of(canon, relabeled(graph, random.permutation(graph.vertices)).view()));
  return right;
}

// Cayley graphs of Z4 x Z4, which include the Shrikhande, rook's and Clebsch graphs.
TestGraph torus_graph(unsigned steps) {
  const auto is_step = [&](int v, int w) {
    return (steps >> (((v / 4 - w / 4) & 3) * 4 + ((v - w) & 3)) & 1) != 0;
  };
  return graph_where(16, [&](int v, int w) { return is_step(v, w) || is_step(w, v); });
}

// A union of a few orbits of pairs under a random permutation.
TestGraph symmetric_graph(int vertices, Random& random) {
  const std::vector<int> image = random.permutation(vertices);
  std::set<std::pair<int, int>> pairs;
  for (int orbits = 1 + random.below(4); orbits > 0; --orbits) {
    for (int v = random.below(vertices), w = random.below(vertices);
         pairs.insert(std::minmax(v, w)).second;) {
      v = image[v];
      w = image[w];
    }
  }
  return graph_where(vertices, [&](int v, int w) { return pairs.contains({v, w}); });
}

}  // namespace

TEST_CASE("adding a vertex in every way gives the known numbers of small graphs", "[canon][small]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  const Canon canon = make_canon(context);
  Random random(1);
  std::vector<TestGraph> classes = {from_edges(0, {})};
  for (int last = 0; const size_t expected : {1, 2, 4, 11, 34, 156, 1044, 12346}) {
    std::set<std::string> hashes;
    for (const TestGraph& smaller : std::exchange(classes, {})) {
      for (unsigned row = 0; row < 1U << last; ++row) {
        const TestGraph graph = graph_where(last + 1, [&](int v, int w) {
          return w == last ? (row >> v & 1) != 0 : has_edge(smaller, v, w);
        });
        const Form form = form_of(canon, relabeled(graph, random.permutation(last + 1)).view());
        if (hashes.insert(form.hash).second) classes.push_back(graph);
      }
    }
    REQUIRE(classes.size() == expected);
    ++last;
  }
}

TEST_CASE("small graphs with many symmetries have one form", "[canon][small]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  const Canon canon = make_canon(context);
  Random random(2);
  std::vector<TestGraph> graphs;
  for (int n = 1; n <= 16; ++n) {
    for (int size = 1; size <= n; ++size) {
      graphs.push_back(graph_where(n, [&](int v, int w) { return v / size == w / size; }));
      graphs.push_back(graph_where(
          n, [&](int v, int w) { return v / size == w / size && (w - v == 1 || w - v == size - 1); }));
    }
  }
  graphs.push_back(graph_where(16, [](int v, int w) { return std::has_single_bit(unsigned(v ^ w)); }));
  for (int i = 0; i < 300; ++i) graphs.push_back(torus_graph(random.next() & random.next() & 0xffff));
  for (int i = 0; i < 1000; ++i) graphs.push_back(symmetric_graph(10 + random.below(7), random));
  for (const TestGraph& graph : graphs) {
    CAPTURE(written(graph, CELLSPLIT_FORMAT_GRAPH6));
    REQUIRE(is_canonical(canon, graph, random, 4));
    REQUIRE(is_canonical(canon, complement(graph), random, 4));
  }

  const TestGraph shrikhande = torus_graph(1U << 1 | 1U << 4 | 1U << 5);
  const TestGraph rook = torus_graph(1U << 1 | 1U << 2 | 1U << 4 | 1U << 8);
  CHECK(is_canonical(canon, shrikhande, random, 100));
  CHECK(is_canonical(canon, rook, random, 100));
  CHECK(form_of(canon, shrikhande.view()).hash != form_of(canon, rook.view()).hash);
}

TEST_CASE("a small graph has one form however it is given", "[canon][small]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const Canon canon = make_canon(context);
    Random random(3);
    for (int n = 0; n <= 18; ++n) {
      CAPTURE(n);
      const TestGraph graph = graph_where(n, [&](int /*v*/, int /*w*/) { return random.chance(0.4); });
      const Form form = form_of(canon, graph.view());
      TestGraph zeros = graph;
      zeros.colors.assign(n, 0);
      zeros.labels.assign(graph.neighbors.size(), 0);
      CHECK(form_of(canon, graph.csr_view()) == form);
      for (const TestGraph& same : {graph, scattered(graph, n), zeros, from_arcs(n, graph.arcs())}) {
        CHECK(form_of(canon, same.view()).hash == form.hash);
        CHECK(form_of(canon, make_graph(context, same.view()).get()).hash == form.hash);
      }
    }
  });
}

TEST_CASE("small views are checked like all others", "[canon][small]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  const Canon canon = make_canon(context);
  const std::vector<std::function<void(TestGraph&)>> damages = {
      [](TestGraph& graph) { graph.neighbors[0] = 3; },     [](TestGraph& graph) { graph.neighbors[0] = -1; },
      [](TestGraph& graph) { graph.neighbors[0] = 33; },    [](TestGraph& graph) { graph.neighbors[0] = 2; },
      [](TestGraph& graph) { graph.degrees[1] = -1; },      [](TestGraph& graph) { graph.vertices = -1; },
      [](TestGraph& graph) { graph.labels = {1, 0, 0, 0}; }};
  for (const auto& damage : damages) {
    TestGraph graph = from_edges(3, {{0, 1}, {1, 2}});
    damage(graph);
    const cellsplit_graph_view view = graph.view();
    Graph handle;
    const cellsplit_status status = cellsplit_graph_init(handle.out(), context, &view);
    REQUIRE(status != CELLSPLIT_OK);
    const std::string message = cellsplit_last_error();
    auto form = sized<cellsplit_form>();
    check_failure(cellsplit_canonize_view(canon, &view, nullptr, &form), status, {message});
  }
}

TEST_CASE("a stream of small graphs allocates nothing", "[canon][small]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  const Canon canon = make_canon(context);
  form_of(canon, family("path", 16).view());
  const uint64_t allocations = counters_of(context).host_allocations;
  for (int n = 2; n <= 16; ++n) form_of(canon, family("dense", n).view());
  CHECK(counters_of(context).host_allocations == allocations);
}
