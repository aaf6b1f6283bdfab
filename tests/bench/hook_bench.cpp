// sparsenauty() with our refiner and with its own. Our time includes checking and copying the graph.
#include <omp.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include "bench/bench.hpp"
#include "support/families.hpp"
#include "support/graph_file.hpp"
#include "support/paths.hpp"

#include "support/nauty_search.hpp"

using namespace cellsplit::test;

namespace {

constexpr int kStockLimitSeconds = 10;

struct Work {
  std::string name;
  std::vector<TestGraph> graphs;
  bool wants_form = true;
  bool stock_finishes = false;
};

// nauty has no time limit, so it runs in a process that the profiling timer's signal ends.
pid_t start_probe(const Work& work) {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child > 0) return child;
  const itimerval limit = {.it_value = {.tv_sec = kStockLimitSeconds}};
  setitimer(ITIMER_PROF, &limit, nullptr);
  for (const TestGraph& input : work.graphs) NautySearch(input).run_stock();
  _exit(0);
}

void probe_in_parallel(std::vector<Work>& works) {
  std::map<pid_t, Work*> running;
  for (auto next = works.begin(); next != works.end() || !running.empty();) {
    if (next != works.end() && std::ssize(running) < omp_get_max_threads()) {
      running[start_probe(*next)] = &*next;
      ++next;
      continue;
    }
    int status = 0;
    const pid_t child = wait(&status);
    if (child < 0) throw std::system_error(errno, std::generic_category(), "wait");
    if (const auto entry = running.extract(child)) entry.mapped()->stock_finishes = status == 0;
  }
}

std::string node_count(const std::deque<NautySearch>& searches) {
  uint64_t nodes = 0;
  for (const NautySearch& search : searches) nodes += search.stats.numnodes;
  return std::to_string(nodes);
}

void compare(Bench& bench, cellsplit_context* context, const Work& work, Target target,
             decltype(peer_seconds) time_ours) {
  std::deque<NautySearch> stock(work.graphs.begin(), work.graphs.end());
  std::deque<NautySearch> ours(work.graphs.begin(), work.graphs.end());
  for (auto* searches : {&stock, &ours}) {
    for (NautySearch& search : *searches) search.options.getcanon = work.wants_form ? TRUE : FALSE;
  }
  const double stock_seconds = peer_seconds([&] {
    for (NautySearch& search : stock) search.run_stock();
  });
  const double seconds = time_ours([&] {
    for (NautySearch& search : ours) ok(search.run_hooked(context));
  }, {});
  bench.report({.work = work.name,
                .seconds = seconds,
                .peer = "sparsenauty",
                .peer_seconds = stock_seconds,
                .target = target,
                .agrees = std::ranges::equal(ours, stock, &NautySearch::has_group_of),
                .notes = node_count(ours) + " nodes against " + node_count(stock)});
}

void run_hard_files(Bench& bench, cellsplit_context* context) {
  const auto folder = public_graph("hard");
  if (!folder) {
    if (bench.wants("hard files")) bench.skip("hard files", "CELLSPLIT_GRAPHS is not set");
    return;
  }
  std::vector<Work> works;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    const std::string name = "hard/" + entry.path().filename().string();
    if (bench.wants(name)) works.push_back({name, read_simple_graphs(entry.path())});
  }
  std::ranges::sort(works, {}, &Work::name);
  probe_in_parallel(works);
  for (const Work& work : works) {
    if (work.stock_finishes) {
      compare(bench, context, work, {0.7, 2}, peer_seconds);  // slow searches run once on both sides
    } else {
      bench.skip(work.name, "stock nauty needs over " + std::to_string(kStockLimitSeconds) + " s");
    }
  }
}

void run_hook(Bench& bench) {
  const Context context = make_context(CELLSPLIT_AUTO);
  run_hard_files(bench, context);
  for (const bool wants_form : {false, true}) {
    const std::string name = wants_form ? "random 200k, canonical form" : "random 200k, group";
    if (!bench.wants(name)) continue;
    if (has_gpu()) ok(cellsplit_context_start_device(context));
    compare(bench, context, {name, {family("random", 200'000, bench.seed())}, wants_form}, {50, 200},
            median_seconds);
  }
}

const Suite kSuite("hook", run_hook);

}  // namespace
