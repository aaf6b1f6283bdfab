// The exact check, and the quotient graph.
#include <algorithm>
#include <map>
#include <tuple>

#include "refine_testing.hpp"

using namespace cellsplit::test;

namespace {

using Quotient = Handle<cellsplit_quotient, cellsplit_quotient_free>;
using QuotientArcs = std::vector<std::pair<std::tuple<int, int, uint64_t>, uint64_t>>;

bool is_equitable(const Graph& graph, const std::vector<int>& cells) {
  const Partition partition = partition_of(cells);
  int equitable = -1;
  ok(cellsplit_is_equitable(graph, partition.lab.data(), partition.ptn.data(), CELLSPLIT_HOST, &equitable));
  REQUIRE((equitable == 0 || equitable == 1));
  return equitable == 1;
}

// Hub h has leaves[h][c] leaves in cell c + 1, and the hubs share cell 0. Only the hubs can disagree.
bool hubs_are_equitable(const Context& context, const std::vector<std::vector<int>>& leaves) {
  std::vector<int> cells(leaves.size(), 0);
  std::vector<Edge> edges;
  for (int hub = 0; hub < std::ssize(leaves); ++hub) {
    for (int cell = 0; cell < std::ssize(leaves[hub]); ++cell) {
      for (int leaf = 0; leaf < leaves[hub][cell]; ++leaf) {
        edges.push_back({hub, static_cast<int>(cells.size())});
        cells.push_back(cell + 1);
      }
    }
  }
  const TestGraph graph = scattered(from_edges(static_cast<int>(cells.size()), edges), 1);
  return is_equitable(make_graph(context, graph.view()), cells);
}

void check_near_misses(const Context& context, int degree) {
  CAPTURE(degree);
  const int third = degree / 3;
  const std::vector<int> even = {third, third, third};
  CHECK(hubs_are_equitable(context, {even, even, even}));
  CHECK(!hubs_are_equitable(context, {even, even, {third, third, third + 1}}));
  CHECK(!hubs_are_equitable(context, {even, {third + 1, third, third - 1}, even}));
  CHECK(!hubs_are_equitable(context, {even, even, {third + 1, third - 2, third + 1}}));

  // As many cells as neighbors.
  const std::vector<int> spread(degree, 1);
  std::vector<int> uneven = spread;
  uneven[degree / 2] = 0;
  uneven[degree - 1] = 2;
  CHECK(hubs_are_equitable(context, {spread, spread}));
  CHECK(!hubs_are_equitable(context, {spread, uneven}));
}

QuotientArcs quotient_by_definition(const TestGraph& graph, const std::vector<int>& cells) {
  std::map<std::tuple<int, int, uint64_t>, uint64_t> counts;
  for (const Edge& arc : graph.arcs()) ++counts[{cells[arc.from], cells[arc.to], arc.label}];
  for (auto& [key, count] : counts) count /= std::ranges::count(cells, std::get<0>(key));
  return {counts.begin(), counts.end()};
}

}  // namespace

TEST_CASE("is_equitable equals its definition", "[refine][equitable]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    Random random(1);
    for (const Sample& sample : small_samples()) {
      CAPTURE(sample.name);
      const int n = sample.graph.vertices;
      const Graph graph = make_graph(context, sample.graph.view());
      const auto history = weisfeiler_leman(sample.graph);
      CHECK(is_equitable(graph, history.back()));
      CHECK(is_equitable(graph, random.permutation(n)));
      if (history.size() > 1) CHECK(!is_equitable(graph, history[history.size() - 2]));

      for (int trial = 0; trial < 4; ++trial) {
        std::vector<int> cells = trial % 2 == 0 ? history.back() : random.permutation(n);
        const int moved = random.below(n);
        cells[moved] = cells[random.below(n)];
        CHECK(is_equitable(graph, cells) == is_equitable_by_definition(sample.graph, cells));
      }
    }
  });
}

TEST_CASE("is_equitable sees colors, loops, labels, direction and multiplicity",
          "[refine][equitable][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const auto one_cell = [&](const TestGraph& graph) {
      return is_equitable(make_graph(context, graph.view()), std::vector<int>(graph.vertices));
    };
    CHECK(one_cell(from_edges(0, {})));
    CHECK(one_cell(from_edges(2, {{0, 0, 4}, {1, 1, 4}}, {7, 7})));
    CHECK(!one_cell(from_edges(2, {}, {0, uint64_t{1} << 40})));
    CHECK(!one_cell(from_edges(2, {{0, 0}})));
    CHECK(!one_cell(from_edges(2, {{0, 0, 1}, {1, 1, 2}})));
    CHECK(!one_cell(from_edges(4, {{0, 1, 1}, {2, 3, 2}})));
    CHECK(!one_cell(from_arcs(2, {{0, 1}})));
    CHECK(!one_cell(from_edges(5, {{0, 1}, {0, 1}, {2, 3}, {3, 4}, {4, 2}})));
  });
}

TEST_CASE("is_equitable catches near misses at small and medium degrees", "[refine][equitable][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const int degree : {6, 33, 300, 3000}) check_near_misses(context, degree);
  });
}

TEST_CASE("is_equitable catches near misses at every degree", "[refine][equitable]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context({.shared_memory_limit = 32'768});
    for (const int degree : {8, 9, 16, 17, 32, 64, 65, 129, 256, 257, 1024, 1025, 4097, 9000, 70'000}) {
      check_near_misses(context, degree);
    }
  });
}

TEST_CASE("the quotient graph equals its definition", "[refine][quotient]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    std::vector<Sample> samples = small_samples();
    samples.push_back({"empty", from_edges(0, {})});
    for (const Sample& sample : samples) {
      CAPTURE(sample.name);
      Graph graph = make_graph(context, scattered(sample.graph, 1).view());
      const Refinement result = refined(graph);
      Quotient quotient;
      ok(cellsplit_quotient_init(quotient.out(), graph, result.partition.lab.data(),
                                 result.partition.ptn.data()));
      graph.reset();

      auto view = sized<cellsplit_quotient_view>();
      ok(cellsplit_quotient_get(quotient, &view));
      std::vector<int> sizes(result.stats.cells);
      for (const int cell : result.cells) ++sizes[cell];
      CHECK(std::vector<int>(view.cell_sizes, view.cell_sizes + view.cells) == sizes);

      QuotientArcs arcs;
      for (const auto& arc : std::span(view.arcs, view.arc_count)) {
        arcs.emplace_back(std::tuple(arc.from, arc.to, arc.label), arc.count);
      }
      CHECK(arcs == quotient_by_definition(sample.graph, result.cells));
    }
  });
}

TEST_CASE("a partition that is not equitable has no quotient", "[refine][quotient]") {
  on_every_backend([](const Backend& backend) {
    const Graph graph = make_graph(backend.context(), ordered_path(3).view());
    const Partition unit = unit_partition(3);
    Quotient quotient;
    check_failure(cellsplit_quotient_init(quotient.out(), graph, unit.lab.data(), unit.ptn.data()),
                  CELLSPLIT_INVALID_ARGUMENT, {"equitable"});
    CHECK(quotient.get() == nullptr);
  });
}
