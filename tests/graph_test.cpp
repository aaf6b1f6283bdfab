#include <algorithm>

#include "refine_testing.hpp"

using namespace cellsplit::test;

namespace {

void check_view_refused(const Context& context, const cellsplit_graph_view& view, cellsplit_status status,
                        const std::vector<std::string>& words) {
  Graph graph;
  check_failure(cellsplit_graph_init(graph.out(), context, &view), status, words);
  CHECK(graph.get() == nullptr);
}

// Checks the refusal from host memory and, on cuda, from device memory too.
void check_invalid(const Backend& backend, const Context& context, const TestGraph& graph,
                   const std::vector<std::string>& words) {
  check_view_refused(context, graph.view(), CELLSPLIT_INVALID_GRAPH, words);
  if (backend.is_cuda())
    check_view_refused(context, DeviceGraph(graph).view(), CELLSPLIT_INVALID_GRAPH, words);
}

TestGraph declared_undirected(int vertices, const std::vector<Edge>& arcs) {
  TestGraph graph = from_arcs(vertices, arcs);
  graph.directed = false;
  return graph;
}

}  // namespace

TEST_CASE("a graph describes itself", "[graph]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const Sample& sample : mixed_samples(50, 120)) {
      CAPTURE(sample.name);
      auto info = sized<cellsplit_graph_info>();
      ok(cellsplit_graph_describe(make_graph(context, scattered(sample.graph, 1).view()), &info));
      const std::vector<Edge> arcs = sample.graph.arcs();
      const uint64_t loops = std::ranges::count_if(arcs, [](const Edge& arc) { return arc.from == arc.to; });
      CHECK(info.vertices == 50);
      CHECK((info.directed == 1) == sample.graph.directed);
      CHECK(info.arcs == arcs.size());
      CHECK(info.loops == loops);
    }
  });
}

TEST_CASE("gaps, unsorted rows and CSR give the same graph", "[graph]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (const Sample& sample : small_samples()) {
      CAPTURE(sample.name);
      const Refinement expected = refined_serially(sample.graph);
      CHECK(refined_on(context, scattered(sample.graph, 1)) == expected);
      CHECK(refined(make_graph(context, sample.graph.csr_view())) == expected);
      if (backend.is_cuda()) {
        const DeviceGraph on_device(sample.graph);
        cellsplit_graph_view csr = on_device.view();
        csr.degrees = nullptr;
        CHECK(refined(make_graph(context, csr)) == expected);
      }
    }
  });
}

TEST_CASE("arrays that hold nothing are not read", "[graph][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    CHECK(refined(make_graph(context, sized<cellsplit_graph_view>())).stats.cells == 0);

    // nauty leaves the start of an empty row undefined.
    TestGraph graph = from_edges(3, {{0, 2}});
    graph.starts[1] = SIZE_MAX / 16;
    CHECK(refined_on(context, graph).stats.cells == 2);
  });
}

TEST_CASE("a graph keeps no pointer to the caller's arrays", "[graph]") {
  on_every_backend([](const Backend& backend) {
    for (TestGraph input : {family("tree", 300), mixed_graph(300, 400, kEveryFeature, 1)}) {
      const Refinement expected = refined_serially(input);
      const Graph graph = make_graph(backend.context(), input.view());
      std::ranges::fill(input.starts, SIZE_MAX);
      std::ranges::fill(input.degrees, -1);
      std::ranges::fill(input.neighbors, -1);
      std::ranges::fill(input.labels, 9);
      std::ranges::fill(input.colors, 9);
      CHECK(refined(graph) == expected);
    }
  });
}

TEST_CASE("graphs share a context, and handles may be freed in any order", "[graph][sanitize]") {
  const TestGraph small = ordered_path(11);
  const TestGraph large = family("skewed", 2000);
  on_every_backend([&](const Backend& backend) {
    Context context = backend.context();
    Graph first = make_graph(context, small.view());
    Graph second = make_graph(context, large.view());
    CHECK(refined(first) == refined_serially(small));
    CHECK(refined(second) == refined_serially(large));

    const uint64_t bytes_with_both = counters_of(context).device_bytes;
    second.reset();
    CHECK(second.get() == nullptr);
    if (backend.is_cuda())
      CHECK(counters_of(context).device_bytes + 4 * large.arc_count() <= bytes_with_both);

    context.reset();
    CHECK(refined(first) == refined_serially(small));
    cellsplit_graph_free(nullptr);
  });
}

TEST_CASE("a bad row is refused with its vertex", "[graph][sanitize]") {
  const TestGraph valid = family(GENERATE("random", "web"), 1000);
  int vertex = 700;
  while (valid.degrees[vertex] < 2) ++vertex;

  for (const Backend& backend : backends()) {
    CAPTURE(backend.name);
    const Context context = backend.context();
    for (const int neighbor : {-1, 1000, INT_MAX, INT_MIN}) {
      TestGraph graph = valid;
      graph.neighbors[graph.starts[vertex] + 1] = neighbor;
      check_invalid(backend, context, graph, {std::to_string(vertex), std::to_string(neighbor)});
    }

    TestGraph graph = valid;
    graph.degrees[vertex] = -3;
    check_invalid(backend, context, graph, {std::to_string(vertex), "-3"});

    graph = valid;
    graph.starts[vertex + 1] = graph.starts[vertex] - 1;
    check_view_refused(context, graph.csr_view(), CELLSPLIT_INVALID_GRAPH, {std::to_string(vertex)});

    graph = valid;
    graph.starts[vertex] = SIZE_MAX;
    check_invalid(backend, context, graph, {std::to_string(vertex)});

    CHECK(refined_on(context, valid) == refined_serially(valid));
  }
}

TEST_CASE("an undirected graph must list each edge at both ends", "[graph][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const auto check_asymmetric = [&](const std::vector<Edge>& arcs, const std::vector<std::string>& words) {
      check_invalid(backend, context, declared_undirected(100, arcs), words);
    };
    check_asymmetric({{41, 73}}, {"41", "73"});
    check_asymmetric({{73, 41}}, {"41", "73"});
    check_asymmetric({{41, 73}, {73, 41}, {73, 41}}, {"41", "73"});
    check_asymmetric({{41, 73, 1}, {73, 41, 2}}, {"41", "73"});
    check_asymmetric({{41, 73, 1}, {41, 73, 1}, {41, 73, 2}, {73, 41, 1}, {73, 41, 2}, {73, 41, 2}},
                     {"41", "73"});

    // Every vertex is listed as often as it lists.
    check_asymmetric({{41, 42}, {42, 43}, {43, 41}}, {"4"});

    std::vector<Edge> arcs = family("star", 3000).arcs();
    const Edge dropped = arcs[1234];
    arcs.erase(arcs.begin() + 1234);
    check_invalid(backend, context, declared_undirected(3000, arcs),
                  {std::to_string(dropped.from), std::to_string(dropped.to)});
  });
}

TEST_CASE("bad graph arguments are named", "[graph]") {
  const TestGraph input = ordered_path(4);
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    const auto check_changed = [&](auto field, auto value, const std::vector<std::string>& words) {
      cellsplit_graph_view view = input.view();
      view.*field = value;
      check_view_refused(context, view, CELLSPLIT_INVALID_ARGUMENT, words);
    };
    check_changed(&cellsplit_graph_view::size, 0, {"size"});
    check_changed(&cellsplit_graph_view::starts, nullptr, {"starts", "NULL"});
    check_changed(&cellsplit_graph_view::neighbors, nullptr, {"neighbors", "NULL"});
    check_changed(&cellsplit_graph_view::memory, 2, {"memory"});

    cellsplit_graph_view view = input.view();
    Graph graph;
    check_failure(cellsplit_graph_init(nullptr, context, &view), CELLSPLIT_INVALID_ARGUMENT, {"NULL"});
    check_failure(cellsplit_graph_init(graph.out(), nullptr, &view), CELLSPLIT_INVALID_ARGUMENT, {"context"});
    check_failure(cellsplit_graph_init(graph.out(), context, nullptr), CELLSPLIT_INVALID_ARGUMENT, {"view"});
    check_failure(cellsplit_graph_describe(nullptr, nullptr), CELLSPLIT_INVALID_ARGUMENT, {"NULL"});

    view.vertices = -4;
    check_view_refused(context, view, CELLSPLIT_INVALID_GRAPH, {"-4"});
  });
}
