// Device memory, streams, allocation and memory limits.
#include <thread>

#include "refine_testing.hpp"

using namespace cellsplit::test;

TEST_CASE("repeated refinements allocate nothing and upload no graph", "[refine][memory]") {
  on_every_backend([](const Backend& backend) {
    for (const TestGraph& input :
         {family("skewed", 20'000), family("path", 2000), doubled(family("dense", 200)),
          mixed_graph(2000, 3000, kEveryFeature, 1)}) {
      CAPTURE(input.vertices);
      const Context context = backend.context();
      const Graph graph = make_graph(context, input.view());
      const auto work = [&] {
        const Partition result = refined_below(unit_partition(input.vertices), graph).partition;
        int equitable = 0;
        ok(cellsplit_is_equitable(graph, result.lab.data(), result.ptn.data(), CELLSPLIT_HOST, &equitable));
        CHECK(equitable == 1);
      };
      work();
      const cellsplit_counters warm = counters_of(context);
      work();
      work();
      const cellsplit_counters later = counters_of(context);
      CHECK(later.host_allocations == warm.host_allocations);
      CHECK(later.device_allocations == warm.device_allocations);
      CHECK(later.graph_uploads == warm.graph_uploads);
      if (backend.is_cuda()) CHECK(later.graph_uploads == 1);
    }
  });
}

TEST_CASE("a plain graph takes at most 8 device bytes an arc and 96 a vertex", "[refine][memory]") {
  if (!gpu_or_skip()) return;
  std::vector<Sample> samples = {{"dense twins", doubled(family("dense", 1500))}};
  for (const char* name : {"random", "skewed", "tree", "grid", "path", "star", "hypercube"}) {
    samples.push_back({name, family(name, 200'000)});
  }
  for (const Sample& sample : samples) {
    CAPTURE(sample.name);
    const Context context = make_context(CELLSPLIT_CUDA);
    refined_below(unit_partition(sample.graph.vertices), make_graph(context, sample.graph.view()));
    const uint64_t peak = counters_of(context).peak_device_bytes;
    CHECK(peak >= 4 * sample.graph.arc_count());
    CHECK(peak <= 8 * sample.graph.arc_count() + uint64_t{96} * sample.graph.vertices);
  }
}

TEST_CASE("at a device memory limit cuda fails cleanly and auto answers", "[refine][memory]") {
  if (!gpu_or_skip()) return;
  const TestGraph input = family("random", 100'000);
  const Refinement expected = refined_serially(input);
  const Partition unit = unit_partition(input.vertices);
  const cellsplit_graph_view view = input.view();
  int failures = 0;
  cellsplit_status status = CELLSPLIT_OUT_OF_MEMORY;

  for (size_t limit = 1 << 20; status != CELLSPLIT_OK; limit += limit / 3) {
    CAPTURE(limit);
    REQUIRE(limit < 1 << 26);
    const Context automatic = make_context({.backend = CELLSPLIT_AUTO, .device_memory_limit = limit});
    ok(cellsplit_context_start_device(automatic));
    CHECK(refined_on(automatic, input) == expected);
    CHECK(counters_of(automatic).peak_device_bytes <= limit);

    const Context context = make_context({.backend = CELLSPLIT_CUDA, .device_memory_limit = limit});
    Graph graph;
    Partition given = unit;
    status = cellsplit_graph_init(graph.out(), context, &view);
    if (status == CELLSPLIT_OK)
      status = cellsplit_refine(graph, given.lab.data(), given.ptn.data(), nullptr, nullptr);
    if (status != CELLSPLIT_OK) {
      ++failures;
      check_failure(status, CELLSPLIT_OUT_OF_MEMORY, {"memory"});
    }
    CHECK(given == (status == CELLSPLIT_OK ? expected.partition : unit));
    CHECK(counters_of(context).peak_device_bytes <= limit);
    graph.reset();
    CHECK(refined_on(context, ordered_path(11)).stats.cells == 6);
  }
  CHECK(failures > 0);
}

TEST_CASE("graphs, partitions and results may live in device memory", "[refine][memory][sanitize]") {
  if (!gpu_or_skip()) return;
  const Context context = make_context(GENERATE(as<int>(), CELLSPLIT_CUDA, CELLSPLIT_AUTO));
  for (const TestGraph& input :
       {family("road", 900), scattered(doubled(mixed_graph(200, 300, kEveryFeature, 1)), 1)}) {
    const int n = input.vertices;
    CAPTURE(n);
    const Graph graph = make_graph(context, DeviceGraph(input).view());
    const Refinement expected = refined_serially(input);
    CHECK(refined(graph) == expected);

    const DeviceArray<int> lab(unit_partition(n).lab);
    const DeviceArray<int> ptn(unit_partition(n).ptn);
    const DeviceArray<int> cells(n);
    const auto is_equitable = [&] {
      int equitable = -1;
      ok(cellsplit_is_equitable(graph, lab.data(), ptn.data(), CELLSPLIT_DEVICE, &equitable));
      return equitable;
    };
    CHECK(is_equitable() == 0);
    auto options = sized<cellsplit_refine_options>({.memory = CELLSPLIT_DEVICE, .cells = cells.data()});
    ok(cellsplit_refine(graph, lab.data(), ptn.data(), &options, nullptr));
    CHECK(Partition{lab.to_host(), ptn.to_host()} == expected.partition);
    CHECK(cells.to_host() == expected.cells);
    CHECK(is_equitable() == 1);

    const std::vector<uint64_t> colors = mixed_graph(n, 0, {.colors = 2}, 1).colors;
    std::vector<int> history(3 * n);
    refined_serially(
        input, {.colors = colors.data(), .limit_rounds = 1, .max_rounds = 2, .history = history.data()});
    const DeviceArray<uint64_t> device_colors(colors);
    const DeviceArray<int> device_history(history.size());
    options = sized<cellsplit_refine_options>({.from_colors = 1,
                                               .memory = CELLSPLIT_DEVICE,
                                               .colors = device_colors.data(),
                                               .limit_rounds = 1,
                                               .max_rounds = 2,
                                               .history = device_history.data()});
    ok(cellsplit_refine(graph, nullptr, nullptr, &options, nullptr));
    CHECK(device_history.to_host() == history);
  }
}

TEST_CASE("a batch may mix host and device graphs", "[refine][batch][memory]") {
  if (!gpu_or_skip()) return;
  const std::vector<TestGraph> graphs = {family("web", 40), mixed_graph(30, 40, kEveryFeature, 1)};
  const DeviceGraph second(graphs[1]);
  const std::vector<cellsplit_graph_view> views = {graphs[0].view(), second.view()};
  const DeviceArray<int> cells(70);
  const auto options = sized<cellsplit_refine_options>({.memory = CELLSPLIT_DEVICE});
  ok(cellsplit_refine_batch(make_context(CELLSPLIT_CUDA), views.data(), 2, cells.data(), &options, nullptr));
  CHECK(cells.to_host() == refined_serially(disjoint_union(graphs)).cells);
}

TEST_CASE("a wrong memory tag is an error", "[refine][memory]") {
  if (!gpu_or_skip()) return;
  const TestGraph input = family("tree", 100);
  const DeviceGraph on_device(input);
  const Context context = make_context(CELLSPLIT_CUDA);
  const auto check_view_refused = [](const Context& owner, const cellsplit_graph_view& view,
                                     const char* word) {
    Graph graph;
    check_failure(cellsplit_graph_init(graph.out(), owner, &view), CELLSPLIT_INVALID_ARGUMENT, {word});
  };

  cellsplit_graph_view view = on_device.view();
  check_view_refused(make_context(CELLSPLIT_CPU), view, "cpu");
  view.neighbors = input.neighbors.data();
  check_view_refused(context, view, "neighbors");
  view = input.view();
  view.degrees = on_device.view().degrees;
  check_view_refused(context, view, "degrees");
  check_view_refused(make_context(CELLSPLIT_CPU), view, "degrees");

  const Graph graph = make_graph(context, input.view());
  Partition unit = unit_partition(100);
  const DeviceArray<int> lab(unit.lab);
  const auto tagged = sized<cellsplit_refine_options>({.memory = CELLSPLIT_DEVICE});
  check_failure(cellsplit_refine(graph, lab.data(), unit.ptn.data(), &tagged, nullptr),
                CELLSPLIT_INVALID_ARGUMENT, {"ptn"});
  check_failure(cellsplit_refine(graph, lab.data(), unit.ptn.data(), nullptr, nullptr),
                CELLSPLIT_INVALID_ARGUMENT, {"lab"});
  CHECK(refined(graph) == refined_serially(input));
}

TEST_CASE("a context works in the order of the caller's stream", "[refine][memory]") {
  if (!gpu_or_skip()) return;
  const TestGraph input = family("tree", 5000);
  const auto stream = make_stream();
  const Context context = make_context({.backend = CELLSPLIT_CUDA, .stream = stream.get()});
  // Loading kernels and growing scratch wait for the whole device, which would hide a wrong stream.
  const Refinement expected = refined_on(context, input);

  // Both arrays are invalid until the stream gets to their copies.
  const DeviceGraph source(input);
  const DeviceArray<int> neighbors(std::vector<int>(input.neighbors.size(), -1));
  const DeviceArray<int> identity(unit_partition(5000).lab);
  const DeviceArray<int> lab(std::vector<int>(5000, -1));
  const DeviceArray<int> ptn(unit_partition(5000).ptn);

  cellsplit_graph_view view = source.view();
  copy_late(neighbors.data(), view.neighbors, neighbors.bytes(), stream.get());
  view.neighbors = neighbors.data();
  const Graph graph = make_graph(context, view);

  copy_late(lab.data(), identity.data(), lab.bytes(), stream.get());
  const auto options = sized<cellsplit_refine_options>({.memory = CELLSPLIT_DEVICE});
  ok(cellsplit_refine(graph, lab.data(), ptn.data(), &options, nullptr));
  synchronize_device();
  CHECK(Partition{lab.to_host(), ptn.to_host()} == expected.partition);
}

TEST_CASE("contexts on different threads are independent", "[refine]") {
  const TestGraph input = family("road", 10'000);
  on_every_backend([&](const Backend& backend) {
    std::vector<Refinement> results(3);
    {
      std::vector<std::jthread> threads;
      for (Refinement& result : results)
        threads.emplace_back([&] { result = refined_on(backend.context(), input); });
    }
    for (const Refinement& result : results) CHECK(result == refined_serially(input));
  });
}
