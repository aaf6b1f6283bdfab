#include "cellsplit/boost_graph.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/filtered_graph.hpp>
#include <boost/graph/grid_graph.hpp>
#include <boost/graph/isomorphism.hpp>
#include <cmath>
#include <map>
#include <set>

#include "canon_testing.hpp"

using namespace cellsplit::test;
namespace bgl = cellsplit::bgl;

namespace {

struct Atom {
  uint64_t color = 0;
  int index = 0;
  int cell = -1;
  int number = -1;
};

struct Bond {
  uint64_t label = 0;
  double weight = 0;
};

template <class Storage, class Direction>
using List = boost::adjacency_list<Storage, Storage, Direction, Atom, Bond>;
using Plain = List<boost::vecS, boost::undirectedS>;
using Linked = List<boost::listS, boost::undirectedS>;
using Csr = boost::compressed_sparse_row_graph<boost::directedS, Atom, Bond>;

template <class BoostGraph>
BoostGraph converted(const TestGraph& input) {
  BoostGraph result;
  std::vector<typename BoostGraph::vertex_descriptor> added(input.vertices);
  for (int v = 0; v < input.vertices; ++v) added[v] = add_vertex(Atom{input.color(v), v}, result);
  for (const Edge& arc : input.arcs()) {
    if (input.directed || arc.from <= arc.to)
      add_edge(added[arc.from], added[arc.to], Bond{arc.label}, result);
  }
  return result;
}

template <>
Csr converted<Csr>(const TestGraph& input) {
  std::vector<std::pair<int, int>> ends;
  std::vector<Bond> bonds;
  for (const Edge& arc : input.arcs()) {
    ends.emplace_back(arc.from, arc.to);
    bonds.push_back({arc.label});
  }
  Csr result(boost::edges_are_sorted, ends.begin(), ends.end(), bonds.begin(), input.vertices);
  for (int v = 0; v < input.vertices; ++v) result[v] = {input.color(v), v};
  return result;
}

template <class BoostGraph>
void check_every_kind(bgl::Context& context) {
  for (const auto& [name, input] : small_samples()) {
    auto graph = converted<BoostGraph>(input);
    if (boost::is_directed(graph) != input.directed) continue;
    CAPTURE(name);
    const bgl::Snapshot snapshot(graph, get(&Atom::color, graph), get(&Bond::label, graph));
    const cellsplit_refine_stats stats =
        bgl::refine(context, snapshot, get(&Atom::cell, graph), {.want_hash = 1});
    std::vector<int> cells(input.vertices);
    for (const auto& v : boost::make_iterator_range(vertices(graph))) cells[graph[v].index] = graph[v].cell;
    const Refinement expected = refined_serially(input);
    CHECK(unordered(cells) == weisfeiler_leman(input).back());
    CHECK(cells == expected.cells);
    CHECK(text_of(stats.hash) == expected.hash);
  }
}

// The verdict on a vecS and a listS graph, after checking the mapping.
bool boost_finds_isomorphism(bgl::Context& context, const TestGraph& first, const TestGraph& second) {
  const auto one = converted<Plain>(first);
  const auto other = converted<Linked>(second);
  const auto [of_one, of_other] = bgl::vertex_invariants(context, bgl::Snapshot(one, get(&Atom::color, one)),
                                                         bgl::Snapshot(other, get(&Atom::color, other)));
  std::vector<Linked::vertex_descriptor> image(first.vertices);
  if (!boost::isomorphism(one, other, image.data(), of_one, of_other, of_other.max(),
                          get(boost::vertex_index, one), get(&Atom::index, other))) {
    return false;
  }
  for (const Edge& arc : first.arcs()) {
    REQUIRE(edge(image[arc.from], image[arc.to], other).second);
    REQUIRE(other[image[arc.from]].color == first.color(arc.from));
  }
  return true;
}

template <class BoostGraph>
auto full_snapshot(const BoostGraph& graph) {
  return bgl::Snapshot(graph, get(&Atom::color, graph), get(&Bond::label, graph));
}

template <class BoostGraph>
void check_form(bgl::Context& context, const TestGraph& input) {
  auto graph = converted<BoostGraph>(input);
  const Form expected = Solver().form(input);
  CHECK(bgl::canonize(context, full_snapshot(graph), get(&Atom::number, graph)) == expected.hash);
  std::vector<int> numbers(input.vertices);
  for (const auto& v : boost::make_iterator_range(vertices(graph))) numbers[graph[v].index] = graph[v].number;
  CHECK(is_isomorphism(input, expected.graph, numbers));
}

template <class BoostGraph>
void check_mapping(bgl::Context& context, const TestGraph& input) {
  using Vertex = typename BoostGraph::vertex_descriptor;
  const TestGraph renamed = shuffled(input, 5);
  const auto one = converted<BoostGraph>(input);
  const auto other = converted<BoostGraph>(renamed);
  std::map<Vertex, Vertex> images;
  REQUIRE(bgl::isomorphism(context, full_snapshot(one), full_snapshot(other),
                           boost::make_assoc_property_map(images)));
  std::vector<int> mapping(input.vertices, -1);
  for (const auto& [v, image] : images) mapping[one[v].index] = other[image].index;
  CHECK(is_isomorphism(input, renamed, mapping));
}

template <class BoostGraph>
void check_automorphisms(bgl::Context& context, const TestGraph& input) {
  const auto graph = converted<BoostGraph>(input);
  const auto group = bgl::automorphisms(context, full_snapshot(graph));
  const ReferenceGroup expected = group_by_nauty(input);
  CHECK(group.order() == expected.order);
  CHECK(std::abs(group.log10_order() - log10_of(expected.order)) < 1e-6);
  CHECK(group.orbit_count() == std::ssize(std::set(expected.orbits.begin(), expected.orbits.end())));
  for (const auto& v : boost::make_iterator_range(vertices(graph))) {
    REQUIRE(graph[group.representative(v)].index == expected.orbits[graph[v].index]);
  }
  std::vector<Moves> generators(group.generator_count());
  for (size_t g = 0; g < generators.size(); ++g) {
    for (const auto& [v, image] : group.generator(g))
      generators[g].emplace_back(graph[v].index, graph[image].index);
    REQUIRE(is_automorphism(input, generators[g]));
  }
  CHECK(orbits_under(generators, input.vertices) == expected.orbits);
}

template <class BoostGraph>
void check_symmetry_calls(bgl::Context& context) {
  for (const auto& samples : {small_samples(), symmetric_samples()}) {
    for (const auto& [name, input] : samples) {
      if (boost::is_directed(BoostGraph()) != input.directed) continue;
      CAPTURE(name);
      check_form<BoostGraph>(context, input);
      check_mapping<BoostGraph>(context, input);
      check_automorphisms<BoostGraph>(context, input);
    }
  }
}

template <class Body>
void check_throws(const Body& body, cellsplit_status status, const std::string& cause) {
  try {
    body();
    FAIL("nothing was thrown");
  } catch (const bgl::Error& error) {
    CHECK(error.status() == status);
    CHECK(std::string(error.what()).find(cause) != std::string::npos);
  }
}

}  // namespace

TEST_CASE("Boost graphs of every storage and direction refine like their views", "[boost]") {
  on_every_backend([](const Backend& backend) {
    bgl::Context context({.backend = backend.kind, .threads = backend.threads});
    check_every_kind<Plain>(context);
    check_every_kind<Linked>(context);
    check_every_kind<List<boost::vecS, boost::directedS>>(context);
    check_every_kind<List<boost::listS, boost::bidirectionalS>>(context);
    check_every_kind<Csr>(context);
  });
}

TEST_CASE("Boost's adaptors and implicit graphs refine too", "[boost]") {
  bgl::Context context;
  const auto cycle = converted<Plain>(ordered_cycle(6));
  const boost::filtered_graph<Plain, boost::keep_all, std::function<bool(size_t)>> path(
      cycle, {}, [](size_t v) { return v != 1; });
  std::vector<int> cells(6, -1);
  CHECK(bgl::refine(context, path, cells.data()).cells == 3);
  CHECK(cells[1] == -1);
  CHECK(cells[0] == cells[2]);
  CHECK(cells[3] == cells[5]);

  using Grid = boost::grid_graph<2>;
  std::map<Grid::vertex_descriptor, int> by_place;
  CHECK(bgl::refine(context, Grid(boost::array<size_t, 2>{4, 4}), boost::make_assoc_property_map(by_place))
            .cells == 3);
  CHECK(by_place.size() == 16);
  CHECK(bgl::refine(context, Plain(), cells.data()).cells == 0);
}

TEST_CASE("real numbers label Boost edges by their values", "[boost]") {
  bgl::Context context;
  const auto cells_with = [&](double left, double right) {
    Plain path(3);
    add_edge(0, 1, Bond{.weight = left}, path);
    add_edge(1, 2, Bond{.weight = right}, path);
    return bgl::refine(context, bgl::Snapshot(path, bgl::NoMap{}, get(&Bond::weight, path)),
                       get(&Atom::cell, path))
        .cells;
  };
  CHECK(cells_with(0.25, 0.5) == 3);
  CHECK(cells_with(0.0, -0.0) == 2);
  check_throws([&] { cells_with(0, std::nan("")); }, CELLSPLIT_INVALID_GRAPH, "NaN");
}

TEST_CASE("refinement is a vertex invariant for boost::isomorphism", "[boost]") {
  bgl::Context context;
  for (const char* name : {"random", "tree", "grid"}) {
    CAPTURE(name);
    const TestGraph input = family(name, 400);
    CHECK(boost_finds_isomorphism(context, input, shuffled(input, 1)));
  }
  CHECK_FALSE(boost_finds_isomorphism(context, family("tree", 400, 1), family("tree", 400, 2)));
  CHECK_FALSE(boost_finds_isomorphism(context, ordered_cycle(6), doubled(ordered_cycle(3))));
  CHECK(boost_finds_isomorphism(context, ordered_path(3, {5, 7, 9}), ordered_path(3, {9, 7, 5})));
  CHECK_FALSE(boost_finds_isomorphism(context, ordered_path(3, {5, 7, 5}), ordered_path(3, {5, 9, 5})));

  const auto one = converted<Plain>(family("tree", 100));
  const auto other = converted<Plain>(shuffled(family("tree", 100), 1));
  const auto [of_one, of_other] = bgl::vertex_invariants(context, one, other);
  CHECK(boost::isomorphism(one, other, boost::vertex_invariant1(of_one).vertex_invariant2(of_other)));
}

TEST_CASE("Boost graphs get forms, mappings and groups in their own descriptors", "[boost]") {
  on_every_backend([](const Backend& backend) {
    bgl::Context context({.backend = backend.kind, .threads = backend.threads});
    check_symmetry_calls<Linked>(context);
    check_symmetry_calls<Csr>(context);
  });
}

TEST_CASE("Boost graphs of different types compare without snapshots or result maps", "[boost]") {
  bgl::Context context;
  const auto one = converted<Plain>(rook(4));
  const auto same = converted<Linked>(shuffled(rook(4), 1));
  const auto lookalike = converted<Linked>(shrikhande());
  CHECK(bgl::canonize(context, one) == bgl::canonize(context, same));
  CHECK(bgl::canonize(context, one) != bgl::canonize(context, lookalike));
  CHECK(bgl::isomorphism(context, one, same));
  CHECK(bgl::isomorphism(context, one, converted<Csr>(rook(4))));
  CHECK(bgl::automorphisms(context, one).order() == "1152");

  std::vector<Linked::vertex_descriptor> images(16);
  CHECK_FALSE(bgl::isomorphism(context, one, lookalike, images.data()));
  CHECK(std::ranges::count(images, nullptr) == 16);

  CHECK(bgl::isomorphism(context, Plain(), Linked()));
  CHECK(bgl::canonize(context, Plain()) == Solver().form({}).hash);
  CHECK(bgl::automorphisms(context, Plain()).order() == "1");
}

TEST_CASE("a Boost search that runs out of time throws", "[boost]") {
  bgl::Context context;
  auto hard = converted<Plain>(multipede(1500, 1));
  const cellsplit_watch brief = {.time_limit = 0.01};
  check_throws([&] { bgl::canonize(context, hard, get(&Atom::number, hard), brief); }, CELLSPLIT_TIME_LIMIT,
               "time limit");
  CHECK(hard[0].number == -1);
  const auto renamed = converted<Plain>(shuffled(multipede(1500, 1), 1));
  check_throws([&] { bgl::isomorphism(context, hard, renamed, {}, brief); }, CELLSPLIT_TIME_LIMIT,
               "time limit");
  check_throws([&] { bgl::automorphisms(context, hard, brief); }, CELLSPLIT_TIME_LIMIT, "time limit");
}

TEST_CASE("the Boost header reports failures as exceptions", "[boost]") {
  check_throws([] { bgl::Context({.threads = -1}); }, CELLSPLIT_INVALID_ARGUMENT, "threads");
  bgl::Context context;
  auto path = converted<Plain>(ordered_path(3));
  check_throws([&] { bgl::refine(context, path, get(&Atom::cell, path), {.max_rounds = -1}); },
               CELLSPLIT_INVALID_ARGUMENT, "max_rounds");
  CHECK(path[0].cell == -1);
  check_throws([&] { bgl::vertex_invariants(context, path, Csr()); }, CELLSPLIT_INVALID_GRAPH, "directed");
  check_throws([&] { bgl::vertex_invariants(context, path, path).first(3); }, CELLSPLIT_INVALID_ARGUMENT,
               "not in the graph");
  check_throws([&] { return bgl::automorphisms(context, path).generator(1); }, CELLSPLIT_INVALID_ARGUMENT,
               "generator");
}
