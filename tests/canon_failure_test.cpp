// A call that is refused or stopped says why, sets no result, and disturbs neither its handles nor other
// threads.
#include <atomic>
#include <future>

#include "canon_testing.hpp"
#include "support/progress.hpp"

using namespace cellsplit::test;

namespace {

constexpr cellsplit_status kInvalid = CELLSPLIT_INVALID_ARGUMENT;

// No search finishes this.
TestGraph endless() { return multipede(1500, 1); }

using Call = cellsplit_status (*)(const Solver&, const TestGraph&, const cellsplit_watch&);

cellsplit_status canonize_view(const Solver& solver, const TestGraph& graph, const cellsplit_watch& watch) {
  const cellsplit_graph_view view = graph.view();
  auto form = sized<cellsplit_form>();
  return cellsplit_canonize_view(solver.canon(), &view, &watch, &form);
}

cellsplit_status canonize(const Solver& solver, const TestGraph& graph, const cellsplit_watch& watch) {
  auto form = sized<cellsplit_form>();
  return cellsplit_canonize(solver.canon(), solver.handle(graph), &watch, &form);
}

cellsplit_status find_group(const Solver& solver, const TestGraph& graph, const cellsplit_watch& watch) {
  Group group;
  const cellsplit_status status = cellsplit_group_init(group.out(), solver.handle(graph), &watch);
  CHECK((group.get() != nullptr) == (status == CELLSPLIT_OK));
  return status;
}

cellsplit_status compare(const Solver& solver, const TestGraph& graph, const cellsplit_watch& watch) {
  int isomorphic = -1;
  std::vector<int> mapping(graph.vertices, -1);
  const cellsplit_status status = cellsplit_isomorphism(
      solver.handle(graph), solver.handle(shuffled(graph, 1)), &watch, &isomorphic, mapping.data());
  CHECK(isomorphic == (status == CELLSPLIT_OK ? 1 : -1));
  CHECK(std::ranges::count(mapping, -1) == (status == CELLSPLIT_OK ? 0 : graph.vertices));
  return status;
}

constexpr std::pair<const char*, Call> kCalls[] = {{"canonize_view", canonize_view},
                                                   {"canonize", canonize},
                                                   {"group", find_group},
                                                   {"isomorphism", compare}};

void check_still_right(const Solver& solver, const TestGraph& graph) {
  const Solver fresh;
  CHECK(solver.form(graph) == fresh.form(graph));
  CHECK(solver.group(graph) == fresh.group(graph));
}

}  // namespace

TEST_CASE("a time limit stops a search", "[canon]") {
  const TestGraph graph = endless();
  on_every_backend([&](const Backend& backend) {
    const Solver solver(backend.context());
    for (const auto& [name, call] : kCalls) {
      CAPTURE(name);
      check_failure(call(solver, graph, sized<cellsplit_watch>({.time_limit = 0.05})), CELLSPLIT_TIME_LIMIT,
                    {"time limit"});
      check_still_right(solver, chang(2));
      CHECK(call(solver, chang(2), sized<cellsplit_watch>({.time_limit = 1e6})) == CELLSPLIT_OK);
    }
  });
}

TEST_CASE("a search that would never end can be cancelled", "[canon]") {
  // The second graph's searches are those of its components.
  const TestGraph graph = GENERATE(endless(), copies(endless(), 3));
  for (const Backend& backend : backends()) {
    const Solver solver(backend.context());
    for (const auto& [name, call] : kCalls) {
      CAPTURE(backend.name, name);
      Progress progress{.cancel_at = 30};
      check_failure(call(solver, graph, progress.watch()), CELLSPLIT_CANCELLED, {"cancel"});
      CHECK(progress.calls == progress.cancel_at);
      CHECK(progress.well_formed);
    }
    check_still_right(solver, chang(2));
  }
}

TEST_CASE("a handle recovers from a cancellation at any stage", "[canon]") {
  const TestGraph graph = shuffled(
      disjoint_union({family("road", 900), family("cubic", 300), copies(chang(2), 3), multipede(45, 1)}), 1);
  const Form expected = Solver().form(graph);
  on_every_backend([&](const Backend& backend) {
    const Solver solver(backend.context());
    Progress whole;
    REQUIRE(canonize(solver, graph, whole.watch()) == CELLSPLIT_OK);
    CHECK(whole.well_formed);
    REQUIRE(whole.calls > 0);
    for (int cancel_at = 1; cancel_at <= whole.calls; cancel_at += 1 + whole.calls / 12) {
      CAPTURE(cancel_at);
      Progress progress{.cancel_at = cancel_at};
      const cellsplit_status status = canonize(solver, graph, progress.watch());
      // How often a threaded call reports may differ from run to run.
      CHECK(status == (progress.calls >= cancel_at ? CELLSPLIT_CANCELLED : CELLSPLIT_OK));
      CHECK(solver.form(graph) == expected);
    }
  });
}

TEST_CASE("stopping a search changes nothing in another thread's context", "[canon]") {
  const std::vector<Sample> samples = symmetric_samples();
  const auto solve_all = [&] {
    const Solver solver(make_context(CELLSPLIT_CPU, 2));
    std::vector<std::pair<Form, Symmetries>> results;
    for (const Sample& sample : samples)
      results.emplace_back(solver.form(sample.graph), solver.group(sample.graph));
    return results;
  };
  const auto expected = solve_all();
  const TestGraph graph = endless();
  const Solver solver(make_context(CELLSPLIT_CPU, 2));

  std::atomic<bool> stopping = true;
  std::future<bool> undisturbed = std::async(std::launch::async, [&] {
    bool same = solve_all() == expected;
    while (same && stopping) same = solve_all() == expected;
    return same;
  });
  for (int round = 1; round <= 10; ++round) {
    CHECK(canonize(solver, graph, sized<cellsplit_watch>({.time_limit = 0.003 * round})) ==
          CELLSPLIT_TIME_LIMIT);
    Progress progress{.cancel_at = 3 * round};
    CHECK(find_group(solver, graph, progress.watch()) == CELLSPLIT_CANCELLED);
  }
  stopping = false;
  CHECK(undisturbed.get());
}

TEST_CASE("bad arguments for a form are named", "[canon]") {
  const Solver solver;
  const TestGraph input = GENERATE(petersen(), chang(1));
  const cellsplit_graph_view view = input.view();
  const Graph graph = solver.handle(input);
  auto form = sized<cellsplit_form>();
  cellsplit_hash hash{};

  Canon canon;
  check_failure(cellsplit_canon_init(canon.out(), nullptr), kInvalid, {"context", "NULL"});
  CHECK(canon.get() == nullptr);
  check_failure(cellsplit_canon_init(nullptr, make_context(CELLSPLIT_CPU)), kInvalid, {"NULL"});
  cellsplit_canon_free(nullptr);

  check_failure(cellsplit_canon_hash(solver.canon(), &hash), kInvalid, {"form"});
  check_failure(cellsplit_canonize(nullptr, graph, nullptr, &form), kInvalid, {"canon", "NULL"});
  check_failure(cellsplit_canonize(solver.canon(), nullptr, nullptr, &form), kInvalid, {"graph", "NULL"});
  check_failure(cellsplit_canonize(solver.canon(), graph, nullptr, nullptr), kInvalid, {"form", "NULL"});
  check_failure(cellsplit_canonize(solver.canon(), Solver().handle(input), nullptr, &form), kInvalid,
                {"context"});
  check_failure(cellsplit_canonize_view(nullptr, &view, nullptr, &form), kInvalid, {"canon", "NULL"});
  check_failure(cellsplit_canonize_view(solver.canon(), nullptr, nullptr, &form), kInvalid, {"view", "NULL"});
  cellsplit_form unsized{};
  check_failure(cellsplit_canonize_view(solver.canon(), &view, nullptr, &unsized), kInvalid,
                {"form", "size"});
  for (const auto& [name, call] : kCalls) {
    CAPTURE(name);
    check_failure(call(solver, input, sized<cellsplit_watch>({.time_limit = -1})), kInvalid, {"time limit"});
  }

  check_still_right(solver, input);
  check_failure(cellsplit_canon_hash(solver.canon(), nullptr), kInvalid, {"hash", "NULL"});
  check_failure(cellsplit_canon_hash(nullptr, &hash), kInvalid, {"canon", "NULL"});
}

TEST_CASE("a view that is no graph gets no form", "[canon][sanitize]") {
  const TestGraph good = ordered_cycle(GENERATE(5, 50));
  for (const Backend& backend : backends()) {
    CAPTURE(backend.name, good.vertices);
    const Solver solver(backend.context());
    // Out of range on either side, and an edge that only one end lists.
    for (const int neighbor : {-1, good.vertices, 64, INT_MAX, 2}) {
      CAPTURE(neighbor);
      TestGraph bad = good;
      bad.neighbors[0] = neighbor;
      check_failure(canonize_view(solver, bad, sized<cellsplit_watch>()), CELLSPLIT_INVALID_GRAPH);
    }
    TestGraph negative_degree = good;
    negative_degree.degrees[1] = -1;
    check_failure(canonize_view(solver, negative_degree, sized<cellsplit_watch>()), CELLSPLIT_INVALID_GRAPH);

    cellsplit_graph_view no_rows = good.view();
    no_rows.neighbors = nullptr;
    auto form = sized<cellsplit_form>();
    CHECK(cellsplit_canonize_view(solver.canon(), &no_rows, nullptr, &form) != CELLSPLIT_OK);
    check_still_right(solver, good);
  }
}

TEST_CASE("bad arguments for an isomorphism or a group are named", "[canon]") {
  const Graph graph = Solver().handle(petersen());
  int isomorphic = -1;
  check_failure(cellsplit_isomorphism(nullptr, graph, nullptr, &isomorphic, nullptr), kInvalid,
                {"graph", "NULL"});
  check_failure(cellsplit_isomorphism(graph, nullptr, nullptr, &isomorphic, nullptr), kInvalid,
                {"graph", "NULL"});
  check_failure(cellsplit_isomorphism(graph, graph, nullptr, nullptr, nullptr), kInvalid,
                {"isomorphic", "NULL"});
  CHECK(isomorphic == -1);
  ok(cellsplit_isomorphism(graph, graph, nullptr, &isomorphic, nullptr));
  CHECK(isomorphic == 1);

  Group group;
  check_failure(cellsplit_group_init(group.out(), nullptr, nullptr), kInvalid, {"graph", "NULL"});
  check_failure(cellsplit_group_init(nullptr, graph, nullptr), kInvalid, {"NULL"});
  cellsplit_group_free(nullptr);
  ok(cellsplit_group_init(group.out(), graph, nullptr));
  cellsplit_group_view unsized{};
  const char* order = nullptr;
  check_failure(cellsplit_group_get(group, &unsized), kInvalid, {"size"});
  check_failure(cellsplit_group_get(group, nullptr), kInvalid, {"NULL"});
  check_failure(cellsplit_group_get(nullptr, &unsized), kInvalid, {"group", "NULL"});
  check_failure(cellsplit_group_order(group, nullptr), kInvalid, {"NULL"});
  check_failure(cellsplit_group_order(nullptr, &order), kInvalid, {"group", "NULL"});
}

TEST_CASE("a form and a group outlive their graph and context", "[canon][sanitize]") {
  const TestGraph input = GENERATE(petersen(), chang(2));
  const Solver fresh;
  for (const Backend& backend : backends()) {
    CAPTURE(backend.name);
    Context context = backend.context();
    Graph graph = make_graph(context, input.view());
    const Canon canon = make_canon(context);
    auto form = sized<cellsplit_form>();
    ok(cellsplit_canonize(canon, graph, nullptr, &form));
    Group group;
    ok(cellsplit_group_init(group.out(), graph, nullptr));
    context.reset();
    graph.reset();

    CHECK(drawing_of(from_view(*form.graph)) == drawing_of(fresh.form(input).graph));
    CHECK(hash_of(canon) == fresh.form(input).hash);
    const char* order = nullptr;
    ok(cellsplit_group_order(group, &order));
    CHECK(order == fresh.group(input).order);
  }
}
