#include <algorithm>
#include <climits>
#include <optional>

#include "testing.hpp"

using namespace cellsplit::test;

namespace {

using Cells = std::vector<cellsplit_cell>;

constexpr int kUnwritten = -7;

// Lists as (vertex, count) numbers in a row, followed by unwritten ones.
struct Lists {
  std::vector<int> entries;
  std::vector<size_t> ends;

  bool operator==(const Lists&) const = default;
};

std::vector<int> plain_counts(const TestGraph& input, const std::vector<int>& lab, const Cells& cells,
                              int start = 0) {
  std::vector<int> counts(cells.size() * input.vertices, start);
  for (size_t k = 0; k < cells.size(); ++k) {
    for (int i = cells[k].begin; i < cells[k].end; ++i) {
      for (const int neighbor : input.row(lab[i])) ++counts[(k * input.vertices) + neighbor];
    }
  }
  return counts;
}

Lists plain_lists(const TestGraph& input, const std::vector<int>& lab, const Cells& cells) {
  Lists lists;
  for (const auto [begin, end] : cells) {
    std::vector<int> listed;
    for (int i = begin; i < end; ++i)
      listed.insert(listed.end(), input.row(lab[i]).begin(), input.row(lab[i]).end());
    std::ranges::sort(listed);
    for (auto run = listed.begin(); run != listed.end();) {
      const auto run_end = std::upper_bound(run, listed.end(), *run);
      lists.entries.insert(lists.entries.end(), {*run, static_cast<int>(run_end - run)});
      run = run_end;
    }
    lists.ends.push_back(lists.entries.size() / 2);
  }
  return lists;
}

// An array on the side that a tag names.
class Tagged {
 public:
  Tagged(std::vector<int> values, cellsplit_memory memory) : on_host_(std::move(values)) {
    if (memory == CELLSPLIT_DEVICE) on_device_.emplace(on_host_);
  }
  int* data() { return on_device_ ? on_device_->data() : on_host_.data(); }
  [[nodiscard]] std::vector<int> values() const { return on_device_ ? on_device_->to_host() : on_host_; }

 private:
  std::vector<int> on_host_;
  std::optional<DeviceArray<int>> on_device_;
};

// Calls the library one way: with one method, and with each array on one side.
struct Way {
  cellsplit_count_options options;

  // `counts` holds what the array has before and after the call.
  cellsplit_status count(const Graph& graph, const std::vector<int>& lab, const Cells& cells, bool accumulate,
                         std::vector<int>& counts) const {
    cellsplit_count_options given = options;
    given.accumulate = accumulate ? 1 : 0;
    Tagged out(counts, options.result_memory);
    const cellsplit_status status =
        cellsplit_count_dense(graph, Tagged(lab, options.lab_memory).data(), cells.data(),
                              static_cast<int>(cells.size()), out.data(), &given);
    counts = out.values();
    return status;
  }

  cellsplit_status list(const Graph& graph, const std::vector<int>& lab, const Cells& cells, size_t capacity,
                        Lists& lists) const {
    Tagged out(lists.entries, options.result_memory);
    const cellsplit_status status = cellsplit_count_sparse(
        graph, Tagged(lab, options.lab_memory).data(), cells.data(), static_cast<int>(cells.size()),
        reinterpret_cast<cellsplit_vertex_count*>(out.data()), capacity, lists.ends.data(), &options);
    lists.entries = out.values();
    return status;
  }
};

Way way(int method, cellsplit_memory lab = CELLSPLIT_HOST, cellsplit_memory result = CELLSPLIT_HOST) {
  return {sized<cellsplit_count_options>({.lab_memory = lab, .result_memory = result, .method = method})};
}

std::vector<Way> ways_of(const Backend& backend) {
  if (backend.kind == CELLSPLIT_CPU || !has_gpu())
    return {way(CELLSPLIT_COUNT_AUTO), way(CELLSPLIT_COUNT_HOST)};
  if (!backend.is_cuda())
    return {way(CELLSPLIT_COUNT_AUTO), way(CELLSPLIT_COUNT_AUTO, CELLSPLIT_HOST, CELLSPLIT_DEVICE)};
  return {way(CELLSPLIT_COUNT_AUTO),
          way(CELLSPLIT_COUNT_AUTO, CELLSPLIT_DEVICE, CELLSPLIT_DEVICE),
          way(CELLSPLIT_COUNT_HOST, CELLSPLIT_DEVICE, CELLSPLIT_DEVICE),
          way(CELLSPLIT_COUNT_ATOMICS, CELLSPLIT_DEVICE, CELLSPLIT_HOST),
          way(CELLSPLIT_COUNT_WINDOW, CELLSPLIT_HOST, CELLSPLIT_DEVICE),
          way(CELLSPLIT_COUNT_TILED, CELLSPLIT_DEVICE, CELLSPLIT_DEVICE)};
}

Lists unwritten_lists(size_t entries, size_t cells) {
  return {std::vector(2 * entries, kUnwritten), std::vector<size_t>(cells, SIZE_MAX)};
}

// Vectors are compared outside the assertions, which would print them.
void check_dense(const std::vector<Way>& ways, const Graph& graph, const TestGraph& input,
                 const std::vector<int>& lab, const Cells& cells) {
  for (const bool accumulate : {false, true}) {
    std::vector<int> expected = plain_counts(input, lab, cells, accumulate ? kUnwritten : 0);
    expected.push_back(kUnwritten);
    for (const Way& how : ways) {
      CAPTURE(how.options.method, how.options.lab_memory, how.options.result_memory, accumulate,
              cells.size());
      std::vector<int> counts(expected.size(), kUnwritten);
      ok(how.count(graph, lab, cells, accumulate, counts));
      CHECK((counts == expected));
    }
  }
}

// With just enough room, and with plenty.
void check_sparse(const std::vector<Way>& ways, const Graph& graph, const TestGraph& input,
                  const std::vector<int>& lab, const Cells& cells) {
  Lists expected = plain_lists(input, lab, cells);
  const size_t needed = expected.entries.size() / 2;
  const size_t plenty = std::min(input.arc_count(), cells.size() * input.vertices) + 1;
  expected.entries.resize(2 * plenty, kUnwritten);
  for (const size_t capacity : {needed, plenty}) {
    for (const Way& how : ways) {
      CAPTURE(how.options.method, how.options.lab_memory, how.options.result_memory, capacity, cells.size());
      Lists lists = unwritten_lists(plenty, cells.size());
      ok(how.list(graph, lab, cells, capacity, lists));
      CHECK((lists == expected));
    }
  }
}

void check_counts(const std::vector<Way>& ways, const Graph& graph, const TestGraph& input,
                  const std::vector<int>& lab, const Cells& cells) {
  check_dense(ways, graph, input, lab, cells);
  check_sparse(ways, graph, input, lab, cells);
}

// Disjoint ranges in random order; some are empty, and some positions are left out.
Cells random_cells(int vertices, int count, Random& random) {
  std::vector<int> cuts(count + 1);
  for (int& cut : cuts) cut = random.below(vertices + 1);
  std::ranges::sort(cuts);
  Cells cells;
  for (const int k : random.permutation(count))
    cells.push_back({cuts[k], random.chance(0.1) ? cuts[k] : cuts[k + 1]});
  return cells;
}

Cells cells_of_size(int size, int vertices) {
  Cells cells;
  for (int begin = 0; begin < vertices; begin += size)
    cells.push_back({begin, std::min(vertices, begin + size)});
  return cells;
}

void check_graph(const Backend& backend, const Context& context, const TestGraph& input, uint64_t seed) {
  Random random(seed);
  const int n = input.vertices;
  const Graph graph = make_graph(context, input.view());
  const std::vector<int> lab = random.permutation(n);
  const int tiny = std::min(n, 1 + random.below(10));
  for (const Cells& cells : {Cells{{0, n}}, Cells{{n / 3, n - (n / 5)}}, Cells{{n - tiny, n}},
                             Cells{{0, std::min(n, 1)}}, random_cells(n, 14, random)}) {
    check_counts(ways_of(backend), graph, input, lab, cells);
  }
}

}  // namespace

TEST_CASE("counts are those of the cell's rows", "[count][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const Graph graph = make_graph(context, from_edges(5, {{0, 1}, {1, 2}, {1, 2}, {2, 2}, {2, 3}}).view());
    const std::vector<int> lab = {4, 2, 0, 1, 3};
    std::vector<int> counts(5, kUnwritten);
    ok(cellsplit_count_neighbors(graph, lab.data(), 1, 3, counts.data()));
    CHECK(counts == std::vector{0, 3, 1, 1, 0});
    CHECK(counters_of(context).last_backend == (backend.is_cuda() ? CELLSPLIT_CUDA : CELLSPLIT_CPU));
    ok(cellsplit_count_neighbors(graph, nullptr, 2, 2, counts.data()));
    CHECK(counts == std::vector(5, 0));
  });
}

TEST_CASE("counts match the plain loop on every family", "[count]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    uint64_t seed = 0;
    for (const std::string_view name : family_names()) {
      CAPTURE(name);
      ++seed;
      check_graph(backend, context, family(name, name == "dense" ? 700 : 3000, seed), seed);
    }
  });
}

TEST_CASE("counts take digraphs, loops, parallel arcs and rows with gaps as listed", "[count]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    uint64_t seed = 0;
    for (const Features& features : every_feature_set()) {
      CAPTURE(++seed);
      Random random(seed);
      check_graph(backend, context,
                  scattered(mixed_graph(1 + random.below(70), random.below(300), features, seed), seed),
                  seed);
    }
    for (const int vertices : {0, 1, 33}) check_graph(backend, context, from_edges(vertices, {}), 1);
  });
}

TEST_CASE("counts span several windows, hubs and few blocks", "[count][sanitize]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context({.max_blocks = 3, .shared_memory_limit = 32768});
    const TestGraph input = disjoint_union({skewed_graph(8500, 4), family("star", 1500)});
    const Graph graph = make_graph(context, input.view());
    Random random(2);
    const std::vector<int> lab = random.permutation(input.vertices);
    check_counts(ways_of(backend), graph, input, lab, {{1, 9000}});
    check_counts(ways_of(backend), graph, input, lab, random_cells(input.vertices, 3, random));
  });
}

TEST_CASE("counts span several blocks of sources", "[count]") {
  const TestGraph input = skewed_graph((1 << 20) + 5000, 2);
  const std::vector<int> lab = Random(3).permutation(input.vertices);
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context({.grain = 1 << 20});
    const Graph graph = make_graph(context, input.view());
    const Cells cells = {{0, 800'000}, {800'000, 800'010}};
    check_counts(ways_of(backend), graph, input, lab, cells);
    if (backend.is_cuda()) {
      check_sparse({way(CELLSPLIT_COUNT_AUTO)}, graph, input, lab, cells_of_size(1, input.vertices));
      CHECK(counters_of(context).peak_device_bytes <=
            (8 * input.arc_count()) + (size_t{96} * input.vertices));
    }
  });
}

TEST_CASE("many tiny cells share launches", "[count]") {
  const TestGraph input = skewed_graph(20'000, 16);
  const std::vector<int> lab = Random(4).permutation(input.vertices);
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    const Graph graph = make_graph(context, input.view());
    const std::vector<Way> ways = {way(CELLSPLIT_COUNT_AUTO)};
    for (const int size : {1, 3}) check_sparse(ways, graph, input, lab, cells_of_size(size, input.vertices));
    check_dense(ways, graph, input, lab, cells_of_size(2, 200));
    CHECK(counters_of(context).launches < 500);
  });
}

TEST_CASE("repeated counts allocate and upload nothing", "[count]") {
  const TestGraph input = random_graph(5000, 32);
  const std::vector<int> lab = Random(5).permutation(input.vertices);
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    const Graph graph = make_graph(context, input.view());
    const auto count_and_read_counters = [&] {
      for (const Cells& cells : {Cells{{0, 4000}}, Cells{{7, 9}}, cells_of_size(200, 4000)})
        check_counts(ways_of(backend), graph, input, lab, cells);
      const cellsplit_counters counters = counters_of(context);
      return std::vector{counters.host_allocations, counters.device_allocations, counters.graph_uploads};
    };
    const std::vector<uint64_t> warm = count_and_read_counters();
    CHECK(count_and_read_counters() == warm);
  });
}

TEST_CASE("bad cells are named and leave the outputs alone", "[count][sanitize]") {
  constexpr int kVertices = 40;
  const TestGraph input = random_graph(kVertices, 6);
  struct Case {
    Cells cells;
    int place;  // where `vertex` goes in lab
    int vertex;
    std::vector<std::string> words;
  };
  const std::vector<Case> cases = {
      {{{3, 4}}, 3, kVertices, {"lab[3] is 40", "out of range"}},
      {{{0, 30}}, 17, -1, {"lab[17] is -1"}},
      {{{0, 5}, {10, 30}}, 29, INT_MAX, {"lab[29] is 2147483647"}},
      {{{2, 5}}, 4, 2, {"lab[4] repeats the vertex 2 of lab[2]"}},
      {{{0, 40}}, 39, 0, {"lab[39] repeats", "lab[0]"}},
      {{{0, 5}, {10, 30}}, 12, 1, {"lab[12] repeats", "lab[1]"}},
      {{{0, 5}, {4, 6}}, 0, 0, {"cells 0 and 1 overlap at lab[4]"}},
      {{{0, 40}, {0, 40}}, 0, 0, {"overlap"}},
      {{{-1, 1}}, 0, 0, {"cell 0", "-1"}},
      {{{0, 1}, {5, 4}}, 0, 0, {"cell 1", "5..4"}},
      {{{39, 41}}, 0, 0, {"cell 0", "39..41"}},
  };
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context({.max_blocks = 2});
    const Graph graph = make_graph(context, input.view());
    const std::vector<int> good_lab = unit_partition(kVertices).lab;
    for (const Way& how : ways_of(backend)) {
      for (const Case& bad : cases) {
        CAPTURE(how.options.method, bad.words);
        std::vector<int> lab = good_lab;
        lab[bad.place] = bad.vertex;
        std::vector<int> counts(2 * kVertices, kUnwritten);
        check_failure(how.count(graph, lab, bad.cells, false, counts), CELLSPLIT_INVALID_ARGUMENT, bad.words);
        CHECK(counts == std::vector(2 * kVertices, kUnwritten));
        Lists lists = unwritten_lists(2 * kVertices, 2);
        check_failure(how.list(graph, lab, bad.cells, 2 * kVertices, lists), CELLSPLIT_INVALID_ARGUMENT,
                      bad.words);
        CHECK((lists == unwritten_lists(2 * kVertices, 2)));
      }
      check_counts({how}, graph, input, good_lab, {{0, 20}, {20, 40}});
    }
  });
}

TEST_CASE("lists that do not fit are not written", "[count]") {
  const TestGraph input = random_graph(300, 8);
  const std::vector<int> lab = Random(6).permutation(input.vertices);
  on_every_backend([&](const Backend& backend) {
    const Context context = backend.context();
    const Graph graph = make_graph(context, input.view());
    for (const Way& how : ways_of(backend)) {
      for (const Cells& cells : {Cells{{0, 2}}, Cells{{0, 200}}, cells_of_size(30, 300)}) {
        const size_t needed = plain_lists(input, lab, cells).ends.back();
        Lists lists = unwritten_lists(needed, cells.size());
        check_failure(how.list(graph, lab, cells, needed - 1, lists), CELLSPLIT_LIMIT_EXCEEDED,
                      {"need " + std::to_string(needed)});
        CHECK((lists == unwritten_lists(needed, cells.size())));
      }
    }
  });
}

TEST_CASE("counts refuse NULL, bad options and wrong memory tags", "[count]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    const Graph graph = make_graph(context, family("path", 4).view());
    const std::vector<int> lab = {0, 1, 2, 3};
    std::vector<int> counts(4);
    std::vector<cellsplit_vertex_count> entries(4);
    const cellsplit_cell cell = {0, 2};
    size_t end = 0;
    const auto refused = [](cellsplit_status status, const std::string& word) {
      check_failure(status, CELLSPLIT_INVALID_ARGUMENT, {word});
    };
    const auto count_with = [&](const Way& how, int* out) {
      return cellsplit_count_dense(graph, lab.data(), &cell, 1, out, &how.options);
    };
    refused(cellsplit_count_neighbors(nullptr, lab.data(), 0, 2, counts.data()), "graph");
    refused(cellsplit_count_neighbors(graph, nullptr, 0, 2, counts.data()), "lab");
    refused(cellsplit_count_neighbors(graph, lab.data(), 0, 2, nullptr), "counts");
    refused(cellsplit_count_dense(graph, lab.data(), nullptr, 1, counts.data(), nullptr), "cells");
    refused(cellsplit_count_dense(graph, lab.data(), &cell, -1, counts.data(), nullptr), "cell_count");
    refused(cellsplit_count_sparse(graph, lab.data(), &cell, 1, nullptr, 4, &end, nullptr), "entries");
    refused(cellsplit_count_sparse(graph, lab.data(), &cell, 1, entries.data(), 4, nullptr, nullptr), "ends");
    const auto adding = sized<cellsplit_count_options>({.accumulate = 1});
    refused(cellsplit_count_sparse(graph, lab.data(), &cell, 1, entries.data(), 4, &end, &adding),
            "accumulate");
    refused(count_with(way(9), counts.data()), "method");
    refused(count_with(way(CELLSPLIT_COUNT_AUTO, 2), counts.data()), "memory tag");
    CHECK(cellsplit_count_dense(graph, nullptr, nullptr, 0, nullptr, nullptr) == CELLSPLIT_OK);
    if (backend.kind == CELLSPLIT_CPU)
      refused(count_with(way(CELLSPLIT_COUNT_WINDOW), counts.data()), "cpu back end");
    if (backend.is_cuda()) {
      refused(count_with(way(CELLSPLIT_COUNT_AUTO, CELLSPLIT_DEVICE), counts.data()), "lab");
      refused(count_with(way(CELLSPLIT_COUNT_AUTO, CELLSPLIT_HOST, CELLSPLIT_DEVICE), counts.data()),
              "counts");
      refused(count_with(way(CELLSPLIT_COUNT_AUTO), DeviceArray<int>(4).data()), "counts");
    }
  });
}

TEST_CASE("counts go on when device memory is short", "[count]") {
  if (!gpu_or_skip()) return;
  const TestGraph input = random_graph(300'000, 16);
  const std::vector<int> lab = Random(7).permutation(input.vertices);
  const Cells cells = {{0, input.vertices}};
  const Way on_device = way(CELLSPLIT_COUNT_AUTO, CELLSPLIT_DEVICE, CELLSPLIT_DEVICE);

  SECTION("without room for the tiles, another method counts") {
    const Context context =
        make_context({.backend = CELLSPLIT_CUDA, .device_memory_limit = 7 * input.arc_count()});
    const Graph graph = make_graph(context, input.view());
    std::vector<int> counts(input.vertices);
    check_failure(way(CELLSPLIT_COUNT_TILED).count(graph, lab, cells, false, counts), CELLSPLIT_OUT_OF_MEMORY,
                  {"device memory"});
    check_dense({on_device}, graph, input, lab, cells);
  }
  SECTION("without room for the graph, the host counts") {
    const Context context =
        make_context({.backend = CELLSPLIT_AUTO, .device_memory_limit = input.arc_count()});
    check_counts({on_device}, make_graph(context, input.view()), input, lab, cells);
  }
}

// Needs 36 GB on the host, and as much on the device.
TEST_CASE("counts read past 2^32 arcs", "[.huge]") {
  // Everyone lists the vertices of the other parity.
  constexpr int kVertices = 93'000;
  TestGraph input{.vertices = kVertices, .degrees = std::vector(kVertices, kVertices / 2)};
  input.neighbors.resize(size_t{kVertices} * (kVertices / 2));
  input.starts.resize(kVertices + 1, input.neighbors.size());
  for (int v = 0; v < kVertices; ++v) {
    input.starts[v] = size_t{kVertices / 2} * v;
    for (int i = 0; i < kVertices / 2; ++i) input.neighbors[input.starts[v] + i] = (2 * i) + 1 - (v % 2);
  }
  REQUIRE(input.neighbors.size() > UINT32_MAX);

  const Backend backend = {"", gpu_or_skip() ? CELLSPLIT_CUDA : CELLSPLIT_CPU};
  const Context context = backend.context();
  const Graph graph = make_graph(context, input.view());
  const std::vector<int> lab = unit_partition(kVertices).lab;
  check_counts(ways_of(backend), graph, input, lab,
               {{kVertices - 7, kVertices - 4}, {kVertices - 1, kVertices}});
  for (const Way& how : ways_of(backend)) {
    CAPTURE(how.options.method);
    std::vector<int> counts(kVertices);
    ok(how.count(graph, lab, {{0, kVertices}}, false, counts));
    CHECK(std::ranges::count(counts, kVertices / 2) == kVertices);
  }
}
