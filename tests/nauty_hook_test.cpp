#include <map>
#include <set>

#include "refine_testing.hpp"
#include "support/graph_file.hpp"

#include "support/nauty_search.hpp"

#include <nautinv.h>

using namespace cellsplit::test;

namespace {

using Form = std::vector<int>;
using Adjust = std::function<void(optionblk&)>;

// Checks the group against stock nauty's, and the form against that of a relabeled copy.
Form checked_form(cellsplit_context* context, const TestGraph& input, const Adjust& adjust = {}) {
  const TestGraph copy = scattered(shuffled(input, input.arc_count()), 1);
  NautySearch stock(input);
  NautySearch ours(input);
  NautySearch twin(copy);
  if (adjust) {
    for (NautySearch* search : {&stock, &ours, &twin}) adjust(search->options);
  }
  stock.run_stock();
  ok(ours.run_hooked(context));
  ok(twin.run_hooked(context));
  REQUIRE(ours.stats.errstatus == 0);
  REQUIRE(ours.has_group_of(stock));
  Form form = ours.form();
  REQUIRE(form == twin.form());
  return form;
}

// Grows one graph of each class vertex by vertex, in every way, and counts the classes by their forms.
std::vector<size_t> count_classes(int max_vertices, bool directed) {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  std::vector<std::vector<Edge>> classes(1);
  std::vector<size_t> counts;
  for (int last = 0; last < max_vertices; ++last) {
    std::vector<Edge> possible;
    for (int v = 0; v < last; ++v) {
      possible.push_back({v, last});
      if (directed) possible.push_back({last, v});
    }
    std::set<Form> forms;
    for (const std::vector<Edge>& smaller : std::exchange(classes, {})) {
      for (unsigned chosen = 0; chosen < 1U << possible.size(); ++chosen) {
        std::vector<Edge> edges = smaller;
        for (size_t i = 0; i < possible.size(); ++i) {
          if (((chosen >> i) & 1) != 0) edges.push_back(possible[i]);
        }
        const TestGraph input = directed ? from_arcs(last + 1, edges) : from_edges(last + 1, edges);
        NautySearch search(input);
        ok(search.run_hooked(context));
        if (!forms.insert(search.form()).second) continue;
        checked_form(context, input);
        classes.push_back(edges);
      }
    }
    counts.push_back(classes.size());
  }
  return counts;
}

// Regular, so that refinement alone tells nothing apart.
TestGraph cycles(int copies) {
  std::vector<TestGraph> parts;
  for (int i = 0; i < copies; ++i) parts.push_back(ordered_cycle(3 + (i % 4)));
  return shuffled(disjoint_union(parts), 3);
}

// What nauty's callbacks, which have no user pointer, need and find.
struct Spy {
  const TestGraph* input = nullptr;
  int nodes = 0;
  int faults = 0;
};
Spy spy;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void check_node(graph* /*g*/, int* lab, int* ptn, int level, int cells, int /*target*/, int code, int /*m*/,
                int n) {
  Partition partition = {{lab, lab + n}, {ptn, ptn + n}};
  for (int& entry : partition.ptn) entry = entry > level ? 1 : 0;
  const bool is_right = partition.cell_count() == cells && code >= 2 && code <= 32766 &&
                        is_equitable_by_definition(*spy.input, partition.cells());
  ++spy.nodes;
  spy.faults += is_right ? 0 : 1;
}

void check_automorphism(int /*count*/, int* map, int* /*orbits*/, int /*orbit_count*/, int /*fixed*/,
                        int /*n*/) {
  for (const Edge& arc : spy.input->arcs())
    spy.faults += std::ranges::count(spy.input->row(map[arc.from]), map[arc.to]) == 1 ? 0 : 1;
}

}  // namespace

TEST_CASE("the hook classifies all graphs of up to 8 vertices", "[hook]") {
  CHECK(count_classes(8, false) == std::vector<size_t>{1, 2, 4, 11, 34, 156, 1044, 12346});
}

TEST_CASE("the hook classifies all digraphs of up to 5 vertices", "[hook]") {
  CHECK(count_classes(5, true) == std::vector<size_t>{1, 3, 16, 218, 9608});
}

TEST_CASE("the hook agrees with stock nauty on every family", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const int size : {16, 32, 33, 64, 65, 100}) {
    for (const auto& [name, input] : family_samples(size)) {
      CAPTURE(name, size);
      checked_form(context, input);
      checked_form(context, doubled(input));
    }
  }
}

TEST_CASE("the hook agrees with stock nauty on arcs, loops and colors", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const Features& features : every_feature_set()) {
    if (features.parallel || features.labels > 1) continue;
    for (int size = 5; size < 80; size += 4) {
      CAPTURE(features.directed, features.loops, features.colors, size);
      checked_form(context, doubled(mixed_graph(size, 2 * size, features, size)), [&](optionblk& options) {
        options.digraph = features.directed || features.loops ? TRUE : FALSE;
      });
    }
  }
}

TEST_CASE("a large graph has one form on every back end", "[hook]") {
  TestGraph input = doubled(family("random", 8200));
  const auto form_on = [&](cellsplit_context* context, const TestGraph& rows) {
    NautySearch search(rows);
    ok(search.run_hooked(context));
    CHECK(search.stats.numorbits == 8200);
    CHECK(search.stats.grpsize1 == 2);
    return search.form();
  };
  const Form expected = form_on(nullptr, input);
  input = shuffled(input, 7);
  on_every_backend([&](const Backend& backend) { CHECK(form_on(backend.context(), input) == expected); });
}

TEST_CASE("the hook follows nauty's vertex invariants at any level", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const int copies : {6, 16, 32}) {
    for (const auto& levels : {std::pair(1, 1), {2, 2}, {2, 3}, {1, 99}}) {
      CAPTURE(copies, levels.first, levels.second);
      const TestGraph input = disjoint_union({cycles(4), ordered_cycle(7), ordered_cycle(4 * copies)});
      const auto with_distances = [&](optionblk& options) {
        options.invarproc = distances_sg;
        std::tie(options.mininvarlevel, options.maxinvarlevel) = levels;
      };
      checked_form(context, input, with_distances);
      NautySearch search(input);
      with_distances(search.options);
      ok(search.run_hooked(context));
      CHECK(search.stats.invsuccesses > 0);
    }
  }
}

TEST_CASE("every node of a hooked search is equitable", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const TestGraph& input :
       {cycles(5), family("hypercube", 64), family("hypercube", 128), family("hypercube", 256),
        family("cubic", 200), doubled(family("web", 60))}) {
    spy = {&input};
    NautySearch search(input);
    search.options.usernodeproc = check_node;
    ok(search.run_hooked(context));
    CHECK(spy.nodes > 1);
    CHECK(spy.faults == 0);
  }
}

TEST_CASE("the hook agrees with stock nauty on the hard files", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const std::string name :
       {"Grid2dGraph_20_40.gr", "HeawoodGraph.gr", "HigmanSimsGraph.gr", "Lattice_32_1024.g6",
        "SquaredSkewHadamardMatrixGraph_3.gr", "cfi-20.dimacs", "cfi-rigid-t2-0384-01-1.dimacs",
        "cfi-rigid-t2-0384-01-2.dimacs", "cfi-rigid-z2-0792-03-1.dimacs", "cfi-rigid-z2-0792-03-2.dimacs",
        "latin-20_400.g6", "latin-32_1024.g6", "paley-prime_337.g6", "sr16622.g6", "sr251256.g6",
        "sr351668.g6"}) {
    const auto path = public_graph_or_skip("hard/" + name);
    if (!path) return;
    CAPTURE(name);
    const std::vector<TestGraph> inputs = read_simple_graphs(*path, 100);
    std::set<Form> forms;
    for (const TestGraph& input : inputs) forms.insert(checked_form(context, input));
    CHECK(forms.size() == inputs.size());
  }
}

TEST_CASE("a failure at any node ends the search and reaches the caller", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  for (const TestGraph& input : {family("hypercube", 1024), shuffled(ordered_cycle(1024), 1)}) {
    cellsplit_status status = CELLSPLIT_CANCELLED;
    int failures = 0;
    for (; status != CELLSPLIT_OK; ++failures) {
      int polls_left = failures;
      const auto watch =
          sized<cellsplit_watch>({.progress = [](void* left, const char* /*stage*/, double /*fraction*/) {
        return (*static_cast<int*>(left))-- > 0 ? 0 : 1;
      }, .user = &polls_left});
      spy = {&input};
      NautySearch search(input);
      search.options.userrefproc = cellsplit_nauty_refine;
      search.options.userautomproc = check_automorphism;
      cellsplit_nauty hooked;
      ok(cellsplit_nauty_begin(&hooked, context, &search.rows, &search.options, &watch));
      search.run_on(hooked.graph);
      status = cellsplit_nauty_end(&hooked);
      if (polls_left < 0) check_failure(status, CELLSPLIT_CANCELLED);
      CHECK(spy.faults == 0);
      CHECK(nauty_kill_request == 0);
    }
    CHECK(failures > 3);
  }
}

TEST_CASE("graphs that nauty would get wrong are refused", "[hook]") {
  const auto check_refused = [](const TestGraph& input, const std::string& cause) {
    NautySearch search(input);
    search.options.digraph = FALSE;
    check_failure(search.run_hooked(nullptr), CELLSPLIT_INVALID_GRAPH, {cause});
    CHECK(search.stats.errstatus == NAUABORTED);
  };
  check_refused(from_edges(3, {{0, 1}, {0, 1}, {1, 2}}), "parallel");
  TestGraph stray = ordered_path(3);
  for (const int neighbor : {-1, 3}) {
    stray.neighbors.back() = neighbor;
    check_refused(stray, "out of range");
  }
  stray.degrees[1] = -1;
  check_refused(stray, "negative degree");

  for (uint64_t seed = 0; seed < 200; ++seed) {
    std::vector<Edge> arcs = mixed_graph(6, 8, {}, seed).arcs();
    arcs.erase(arcs.begin() + Random(seed).below(static_cast<int>(arcs.size())));
    check_refused(from_arcs(6, arcs), "asymmetric");
  }
}

TEST_CASE("the hook's call checks its arguments", "[hook]") {
  for (const int n : {5, 64, 100, 128, 150}) {
    const TestGraph input = ordered_cycle(n);
    const cellsplit_graph_view view = input.view();
    Handle<cellsplit_hook, cellsplit_hook_free> hook;
    ok(cellsplit_hook_init(hook.out(), make_context(CELLSPLIT_CPU, 1), &view, nullptr));
    Partition partition = unit_partition(n);
    int cells = 1;
    int code = 0;
    const auto refine = [&](int level, int active) {
      return cellsplit_hook_refine(hook, partition.lab.data(), partition.ptn.data(), level, active, &cells,
                                   &code);
    };
    check_failure(refine(0, 0), CELLSPLIT_INVALID_ARGUMENT, {"level 0"});
    check_failure(refine(n + 2, 0), CELLSPLIT_INVALID_ARGUMENT, {"level"});
    check_failure(refine(1, n), CELLSPLIT_INVALID_ARGUMENT, {"active"});
    for (const int vertex : {-1, 0, n, 257}) {
      partition.lab[1] = vertex;
      check_failure(refine(1, 0), CELLSPLIT_INVALID_ARGUMENT, {"lab[1]"});
    }
  }
}

TEST_CASE("a hooked search of no vertices finds the trivial group", "[hook]") {
  const TestGraph nothing;
  NautySearch search(nothing);
  ok(search.run_hooked(nullptr));
  CHECK(search.stats.grpsize1 == 1);
}

TEST_CASE("hooked searches on one context reuse their memory", "[hook]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  checked_form(context, family("hypercube", 256));
  const uint64_t allocations = counters_of(context).host_allocations;
  checked_form(context, family("grid", 100));
  CHECK(counters_of(context).host_allocations == allocations);
}
