#include <algorithm>
#include <numeric>

#include "refine_testing.hpp"

using namespace cellsplit::test;

namespace {

// A partition handle with a view that is up to date.
class Search {
 public:
  Search(cellsplit_context* context, const TestGraph& input, cellsplit_partition_options options = {})
      : vertices_(input.vertices) {
    options.size = sizeof options;
    ok(cellsplit_partition_init(handle.out(), make_graph(context, input.view()), &options));
    ok(cellsplit_partition_get(handle, &view));
  }

  void individualize(int vertex) { ok(cellsplit_partition_individualize(handle, vertex, &view)); }
  void backtrack(int depth) {
    ok(cellsplit_partition_backtrack(handle, depth));
    ok(cellsplit_partition_get(handle, &view));
  }

  [[nodiscard]] std::vector<int> cells() const { return {view.cell_of, view.cell_of + vertices_}; }
  [[nodiscard]] bool is_discrete() const { return view.cells == vertices_; }

  [[nodiscard]] int draw_vertex(Random& random) const {
    int vertex = random.below(vertices_);
    while (view.cell_sizes[view.cell_of[vertex]] == 1) vertex = (vertex + 1) % vertices_;
    return vertex;
  }

  [[nodiscard]] bool arrays_agree() const {
    std::vector<int> sizes(vertices_);
    for (int v = 0; v < vertices_; ++v) {
      const int offset = view.places[v] - view.cell_of[v];
      if (view.lab[view.places[v]] != v || offset < 0 || offset >= view.cell_sizes[view.cell_of[v]])
        return false;
      ++sizes[view.cell_of[v]];
    }
    return std::equal(sizes.begin(), sizes.end(), view.cell_sizes) &&
           vertices_ - std::ranges::count(sizes, 0) == view.cells;
  }

  Handle<cellsplit_partition, cellsplit_partition_free> handle;
  cellsplit_partition_view view = sized<cellsplit_partition_view>();

 private:
  int vertices_;
};

// Every kind of graph, each with symmetries that keep a search going.
std::vector<Sample> search_samples() {
  std::vector<Sample> samples;
  for (const Sample& sample : family_samples(64)) samples.push_back({sample.name, doubled(sample.graph)});
  for (const int edges : {8, 30}) {
    for (const Sample& sample : mixed_samples(12, edges))
      samples.push_back({sample.name, doubled(doubled(sample.graph))});
  }
  return samples;
}

// Goes down mostly, and now and then back to any earlier depth.
template <class Down, class Back>
void wander(const Search& search, const Down& down, const Back& back) {
  Random random(5);
  for (int step = 0; step < 12; ++step) {
    if (search.is_discrete() || random.chance(0.25)) back(random.below(std::max(1, search.view.depth)));
    if (!search.is_discrete()) down(search.draw_vertex(random));
  }
}

}  // namespace

TEST_CASE("a search's root is the refined partition", "[search]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const auto& [name, input] : search_samples()) {
      CAPTURE(name);
      const Graph graph = make_graph(context, input.view());
      const Search from_colors(context, input);
      CHECK(partition_of(from_colors.cells()) == refined(graph).partition);
      CHECK(from_colors.arrays_agree());

      std::vector<int> parity(input.vertices);
      for (int v = 0; v < input.vertices; v += 2) parity[v] = 1;
      const Partition start = partition_of(parity);
      const Search below(context, input, {.lab = start.lab.data(), .ptn = start.ptn.data()});
      CHECK(partition_of(below.cells()) == refined_below(start, graph).partition);
    }
  });
}

TEST_CASE("individualizing gives the cells of the reference, and backtracking restores them", "[search]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const Sample& sample : search_samples()) {
    CAPTURE(sample.name);
    const int n = sample.graph.vertices;
    Search search(context, sample.graph);
    std::vector<std::pair<std::vector<int>, uint64_t>> path = {{search.cells(), search.view.code}};
    const auto down = [&](int vertex) {
      std::vector<int> start = search.cells();
      const int last = start[vertex] + search.view.cell_sizes[start[vertex]] - 1;
      start[vertex] = n;
      search.individualize(vertex);
      CHECK(unordered(search.cells()) == weisfeiler_leman(sample.graph, start).back());
      CHECK(search.view.lab[last] == vertex);
      CHECK(search.view.depth == std::ssize(path));
      CHECK(search.arrays_agree());
      path.emplace_back(search.cells(), search.view.code);
    };
    wander(search, down, [&](int depth) {
      search.backtrack(depth);
      path.resize(depth + 1);
      CHECK(path.back() == std::pair(search.cells(), search.view.code));
      CHECK(search.arrays_agree());
    });
  }
}

TEST_CASE("individualizing in large graphs agrees with refining from scratch", "[search]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  std::vector<Sample> samples = family_samples(1000);
  samples.push_back({"many labels", mixed_graph(1000, 4000, {.directed = true, .labels = 500}, 3)});
  for (const Sample& sample : samples) {
    CAPTURE(sample.name);
    const TestGraph input = doubled(sample.graph);
    const Graph graph = make_graph(context, input.view());
    Search search(context, input);
    const auto down = [&](int vertex) {
      std::vector<int> start = search.cells();
      start[vertex] = input.vertices;
      search.individualize(vertex);
      CHECK(unordered(search.cells()) == unordered(refined_below(partition_of(start), graph).cells));
    };
    wander(search, down, [&](int depth) { search.backtrack(depth); });
  }
}

TEST_CASE("cell order and codes of a search do not depend on vertex numbers", "[search]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const Sample& sample : search_samples()) {
    CAPTURE(sample.name);
    const std::vector<int> names = Random(9).permutation(sample.graph.vertices);
    Search search(context, sample.graph);
    Search twin(context, scattered(relabeled(sample.graph, names), 4));
    const auto down = [&](int vertex) {
      search.individualize(vertex);
      twin.individualize(names[vertex]);
      std::vector<int> cells = names;
      for (int& entry : cells) entry = twin.view.cell_of[entry];
      CHECK(cells == search.cells());
      CHECK(twin.view.code == search.view.code);
    };
    wander(search, down, [&](int depth) {
      search.backtrack(depth);
      twin.backtrack(depth);
    });
  }
}

TEST_CASE("codes tell the orbits of a union of cycles apart", "[search]") {
  const TestGraph cycles = disjoint_union({ordered_cycle(3), ordered_cycle(4), ordered_cycle(5)});
  Search search(make_context(CELLSPLIT_CPU, 1), cycles);
  REQUIRE(search.view.cells == 1);
  std::vector<uint64_t> codes;
  std::vector<int> orbits;
  for (int v = 0; v < cycles.vertices; ++v) {
    search.individualize(v);
    codes.push_back(search.view.code);
    orbits.push_back(static_cast<int>(std::ranges::find(codes, codes.back()) - codes.begin()));
    search.backtrack(0);
  }
  CHECK(orbits == std::vector{0, 0, 0, 3, 3, 3, 3, 7, 7, 7, 7, 7});
}

TEST_CASE("a search as deep as a large graph allocates nothing", "[search]") {
  constexpr int kVertices = 300'000;
  const Context context = make_context(CELLSPLIT_CPU, 1);
  Search search(context, family("star", kVertices));
  const uint64_t allocations = counters_of(context).host_allocations;
  for (int v = 0; v < kVertices; ++v) {
    if (search.view.cell_sizes[search.view.cell_of[v]] > 1) search.individualize(v);
  }
  CHECK(search.view.depth == kVertices - 2);
  CHECK(search.is_discrete());
  search.backtrack(0);
  CHECK(search.view.cells == 2);
  CHECK(counters_of(context).host_allocations == allocations);
}

TEST_CASE("a search refuses bad arguments and stays as it was", "[search]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  Search search(context, ordered_path(5));
  const std::vector<int> before = search.cells();
  const auto individualize = [&](int vertex, cellsplit_partition_view* view = nullptr) {
    return cellsplit_partition_individualize(search.handle, vertex, view);
  };
  check_failure(individualize(-1), CELLSPLIT_INVALID_ARGUMENT, {"-1", "out of range"});
  check_failure(individualize(5), CELLSPLIT_INVALID_ARGUMENT, {"5", "out of range"});
  check_failure(individualize(2), CELLSPLIT_INVALID_ARGUMENT, {"cell of its own"});
  cellsplit_partition_view unsized{};
  check_failure(individualize(0, &unsized), CELLSPLIT_INVALID_ARGUMENT, {"view.size"});
  check_failure(cellsplit_partition_backtrack(search.handle, 1), CELLSPLIT_INVALID_ARGUMENT, {"depth 1"});
  check_failure(cellsplit_partition_backtrack(search.handle, -1), CELLSPLIT_INVALID_ARGUMENT, {"depth -1"});
  check_failure(cellsplit_partition_backtrack(nullptr, 0), CELLSPLIT_INVALID_ARGUMENT, {"NULL"});
  CHECK(search.cells() == before);

  const Graph graph = make_graph(context, ordered_path(3).view());
  const Partition repeats = {{0, 1, 1}, {1, 1, 0}};
  auto options = sized<cellsplit_partition_options>({.lab = repeats.lab.data()});
  check_failure(cellsplit_partition_init(search.handle.out(), graph, &options), CELLSPLIT_INVALID_ARGUMENT,
                {"ptn"});
  options.ptn = repeats.ptn.data();
  check_failure(cellsplit_partition_init(search.handle.out(), graph, &options), CELLSPLIT_INVALID_ARGUMENT,
                {"repeats"});
  CHECK(search.handle.get() == nullptr);
}

TEST_CASE("a graph without vertices has a discrete root", "[search]") {
  CHECK(Search(make_context(CELLSPLIT_CPU, 1), {}).view.cells == 0);
}
