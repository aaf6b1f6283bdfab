// A refinement that is refused or stopped says why, and leaves the outputs and the handles usable.

#include "refine_testing.hpp"
#include "support/progress.hpp"

using namespace cellsplit::test;

namespace {

// Expects a failure that leaves the partition as it was.
void check_refused(const Graph& graph, const Partition& start, cellsplit_refine_options options,
                   cellsplit_status status, const std::vector<std::string>& words) {
  options.size = sizeof options;
  Partition given = start;
  check_failure(cellsplit_refine(graph, given.lab.data(), given.ptn.data(), &options, nullptr), status,
                words);
  CHECK(given == start);
}

}  // namespace

TEST_CASE("a bad lab is refused with its position", "[refine][sanitize]") {
  const TestGraph input = family("tree", 500);
  on_every_backend([&](const Backend& backend) {
    const Graph graph = make_graph(backend.context(), input.view());
    for (const int bad : {-1, 500, INT_MAX, INT_MIN, 123}) {
      CAPTURE(bad);
      Partition start = unit_partition(500);
      start.lab[345] = bad;
      const std::vector<std::string> words = {"lab", std::to_string(bad), "345"};
      check_refused(graph, start, {}, CELLSPLIT_INVALID_ARGUMENT, words);

      int equitable = -1;
      check_failure(
          cellsplit_is_equitable(graph, start.lab.data(), start.ptn.data(), CELLSPLIT_HOST, &equitable),
          CELLSPLIT_INVALID_ARGUMENT, words);
      CHECK(equitable == -1);

      cellsplit_quotient* quotient = nullptr;
      check_failure(cellsplit_quotient_init(&quotient, graph, start.lab.data(), start.ptn.data()),
                    CELLSPLIT_INVALID_ARGUMENT, words);
    }
    CHECK(refined(graph) == refined_serially(input));
  });
}

TEST_CASE("bad refinement arguments are named", "[refine]") {
  on_every_backend([](const Backend& backend) {
    const Graph graph = make_graph(backend.context(), ordered_path(5).view());
    Partition unit = unit_partition(5);
    int* lab = unit.lab.data();
    int* ptn = unit.ptn.data();
    constexpr cellsplit_status kInvalid = CELLSPLIT_INVALID_ARGUMENT;

    check_failure(cellsplit_refine(nullptr, lab, ptn, nullptr, nullptr), kInvalid, {"graph", "NULL"});
    check_failure(cellsplit_refine(graph, nullptr, ptn, nullptr, nullptr), kInvalid, {"lab", "NULL"});
    check_failure(cellsplit_refine(graph, lab, nullptr, nullptr, nullptr), kInvalid, {"ptn", "NULL"});
    check_failure(cellsplit_is_equitable(graph, lab, ptn, CELLSPLIT_HOST, nullptr), kInvalid, {"NULL"});
    cellsplit_refine_stats unsized{};
    check_failure(cellsplit_refine(graph, lab, ptn, nullptr, &unsized), kInvalid, {"stats", "size"});
    CHECK(unit == unit_partition(5));

    std::vector<int> history(5);
    const auto negative = sized<cellsplit_watch>({.time_limit = -1});
    check_refused(graph, unit_partition(5), {.memory = 2}, kInvalid, {"memory"});
    check_refused(graph, unit_partition(5), {.limit_rounds = 1, .max_rounds = -1}, kInvalid, {"max_rounds"});
    check_refused(graph, unit_partition(5), {.history = history.data()}, kInvalid, {"history"});
    check_refused(graph, unit_partition(5), {.watch = &negative}, kInvalid, {"time limit"});
    CHECK(refined(graph).stats.cells == 3);
  });
}

TEST_CASE("a time limit stops a refinement", "[refine]") {
  const TestGraph input = family("grid", 10'000);
  on_every_backend([&](const Backend& backend) {
    const Graph graph = make_graph(backend.context(), input.view());
    auto watch = sized<cellsplit_watch>({.time_limit = 1e-9});
    check_refused(graph, unit_partition(input.vertices), {.watch = &watch}, CELLSPLIT_TIME_LIMIT,
                  {"time limit"});
    watch.time_limit = 1e6;
    CHECK(refined(graph, {.watch = &watch}) == refined_serially(input));
  });
}

TEST_CASE("a refinement can be cancelled at each of its reports", "[refine]") {
  const TestGraph input = family(GENERATE("path", "road"), 20'000);
  const Refinement expected = refined_serially(input);
  const Partition unit = unit_partition(input.vertices);
  for (const Backend& backend : backends()) {
    CAPTURE(backend.name);
    const Graph graph = make_graph(backend.context(), input.view());
    Progress whole;
    cellsplit_watch watch = whole.watch();
    CHECK(refined_below(unit, graph, {.watch = &watch}) == expected);
    CHECK(whole.well_formed);
    REQUIRE(whole.calls > 0);

    for (const int cancel_at : {1, (whole.calls + 1) / 2, whole.calls}) {
      CAPTURE(cancel_at);
      Progress cancelling{.cancel_at = cancel_at};
      watch = cancelling.watch();
      check_refused(graph, unit, {.want_hash = 1, .watch = &watch}, CELLSPLIT_CANCELLED, {"cancel"});
      CHECK(cancelling.calls == cancel_at);
      CHECK(refined(graph) == expected);
    }
  }
}
