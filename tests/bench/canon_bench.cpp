// Canonical forms, from a view in host memory to the labeling and graph in host memory, against the faster of
// Traces and bliss.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iomanip>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "bench/canon_peers.hpp"
#include "support/canonical.hpp"
#include "support/families.hpp"
#include "support/graph_file.hpp"
#include "support/paths.hpp"
#include "support/random.hpp"

using namespace cellsplit::test;

namespace {

constexpr int kMillion = 1'000'000;
constexpr Target kOneThreadTarget = {1, 2};
constexpr const char* kAuto = ", auto";
constexpr const char* kOneThread = ", cpu 1 thread";
constexpr const char* kNetworkMean = "networks, geometric mean, auto";

enum class Kind { family, cliques, network, hard };

struct Input {
  std::string name;
  Kind kind = Kind::family;
  Target target;
  std::function<std::vector<TestGraph>()> make;
  std::vector<TestGraph> graphs;
  Winner peer;
};

struct OutOfTime {};

void ok_in_time(cellsplit_status status) {
  if (status == CELLSPLIT_TIME_LIMIT) throw OutOfTime();
  ok(status);
}

Context auto_context() {
  Context context = make_context(CELLSPLIT_AUTO);
  if (has_gpu()) ok(cellsplit_context_start_device(context));
  return context;
}

// Our side of one input. Each call throws OutOfTime when a graph takes too long.
class Contender {
 public:
  Contender(const Input& input, cellsplit_context* context)
      : graphs_(input.graphs), context_(context), canon_(make_canon(context)) {
    // Well past every target, yet short enough for the suite to afford a few misses.
    const double fair = input.peer.name.empty() ? 0 : 2 * input.peer.seconds;
    watch_.time_limit = std::clamp<double>(fair, 3, kPeerLimitSeconds);
  }

  [[nodiscard]] double limit() const { return watch_.time_limit; }

  double seconds() {
    return median_seconds([&] {
      for (const TestGraph& graph : graphs_) canonize(graph);
    });
  }

  // For a single graph this is the form that seconds() left behind.
  std::vector<std::string> hashes() {
    if (graphs_.size() == 1) return {hash_of(canon_)};
    return hashes_of([](const TestGraph& graph) { return graph; });
  }

  std::vector<std::string> relabeled_hashes() {
    return hashes_of(
        [](const TestGraph& graph) { return relabeled(graph, Random(1).permutation(graph.vertices)); });
  }

  GroupSummary group() {
    GroupSummary summary;
    for (const TestGraph& graph : graphs_) {
      Group group;
      ok_in_time(cellsplit_group_init(group.out(), make_graph(context_, graph.view()), &watch_));
      auto view = sized<cellsplit_group_view>();
      ok(cellsplit_group_get(group, &view));
      summary.orbits += view.orbit_count;
      summary.log10_order += view.log10_order;
    }
    return summary;
  }

 private:
  void canonize(const TestGraph& graph) {
    const cellsplit_graph_view view = graph.view();
    auto form = sized<cellsplit_form>();
    ok_in_time(cellsplit_canonize_view(canon_, &view, &watch_, &form));
  }

  std::vector<std::string> hashes_of(TestGraph (*variant)(const TestGraph&)) {
    std::vector<std::string> result;
    for (const TestGraph& graph : graphs_) {
      canonize(variant(graph));
      result.push_back(hash_of(canon_));
    }
    return result;
  }

  const std::vector<TestGraph>& graphs_;
  cellsplit_context* context_;
  Canon canon_;
  cellsplit_watch watch_ = sized<cellsplit_watch>();
};

std::optional<GroupSummary> known_group(const Input& input) {
  if (input.kind == Kind::cliques) {
    const double cliques = input.graphs[0].vertices / 4.0;
    return GroupSummary{1, cliques * std::log10(24) + std::lgamma(cliques + 1) / std::log(10)};
  }
  return input.peer.name.empty() ? std::nullopt : std::optional(input.peer.group);
}

// What the rows of one input are checked against.
struct Verdict {
  std::vector<std::string> relabeled_hashes;
  bool group_agrees = false;
  std::string notes;
};

Verdict examine(const Input& input, Contender& ours) {
  const GroupSummary group = ours.group();
  const std::optional<GroupSummary> known = known_group(input);
  std::ostringstream notes;
  if (input.graphs.size() > 1) notes << input.graphs.size() << " graphs, in sum ";
  notes << group.orbits << " orbits, order 10^" << std::fixed << std::setprecision(2) << group.log10_order
        << (known ? "" : " (no peer to confirm it)");
  const bool agrees =
      !known || (group.orbits == known->orbits &&
                 std::abs(group.log10_order - known->log10_order) < 1e-6 + 1e-10 * group.log10_order);
  return {ours.relabeled_hashes(), agrees, notes.str()};
}

std::string peer_text(const Winner& peer) {
  if (!peer.name.empty()) return peer.name;
  return peer.seconds > 0 ? "neither finishes; over" : "one crashed, and neither finished";
}

Result measure(const Input& input, cellsplit_context* context, std::optional<Verdict>& verdict) {
  Result result{.peer = peer_text(input.peer), .peer_seconds = input.peer.seconds, .agrees = true};
  Contender ours(input, context);
  try {
    result.seconds = ours.seconds();
    const std::vector<std::string> hashes = ours.hashes();
    if (!verdict) verdict = examine(input, ours);
    result.agrees = verdict->group_agrees && hashes == verdict->relabeled_hashes;
    result.notes = verdict->notes;
  } catch (const OutOfTime&) {
    result.notes =
        result.seconds > 0 ? "**unchecked**: the check ran out of time" : "**stopped** at the time limit";
    if (result.seconds == 0) result.seconds = ours.limit();
  }
  return result;
}

// On a hard file we may take 1.5 times as long as Traces, plus 5 ms.
Target target_of(const Input& input) {
  if (input.kind != Kind::hard) return input.target;
  if (input.peer.name != "Traces") return {};
  return {input.peer.seconds / (1.5 * input.peer.seconds + 0.005), 2};
}

// No peer finishes on many cliques, so we are held to a fixed time and to nearly linear growth.
void report_cliques(Bench& bench, Result result, cellsplit_context* context) {
  result.peer = "a fixed bound";
  result.peer_seconds = 2;
  result.target = {1, 20};
  bench.report(result);

  const Input tenth{.kind = Kind::cliques, .graphs = {family("cliques", kMillion / 10, bench.seed())}};
  std::optional<Verdict> verdict;
  const Result small = measure(tenth, context, verdict);
  bench.report({.work = result.work + ", growth",
                .seconds = result.seconds,
                .peer = "cellsplit at 100k",
                .peer_seconds = small.seconds,
                .target = {1.0 / 15},
                .agrees = small.agrees});
}

void report_mean(Bench& bench, const std::vector<Result>& networks) {
  Result mean{.work = kNetworkMean,
              .seconds = 1,
              .peer = "the faster on each",
              .peer_seconds = 1,
              .target = {10, 50},
              .agrees = std::ranges::all_of(networks, &Result::agrees),
              .notes = std::to_string(networks.size()) + " files"};
  const double share = 1 / static_cast<double>(networks.size());
  for (const Result& network : networks) {
    mean.seconds *= std::pow(network.seconds, share);
    mean.peer_seconds *= std::pow(network.peer_seconds, share);
  }
  bench.report(mean);
}

std::vector<Input> family_inputs(uint64_t seed) {
  std::vector<Input> inputs;
  const auto add = [&](const std::string& name, int size, Target target, Kind kind = Kind::family) {
    inputs.push_back({name + " " + short_count(size), kind, target,
                      [=] { return std::vector{family(name, size, seed)}; }});
  };
  add("cliques", kMillion, {}, Kind::cliques);
  for (const char* name : {"random", "skewed", "road"}) add(name, kMillion, {30, 100});
  add("tree", kMillion, {10, 30});
  add("cubic", 100'000, {20, 200});
  for (const char* name : {"grid", "path"}) add(name, kMillion, {2, 10});
  return inputs;
}

void add_files(Bench& bench, const std::string& folder, Kind kind, std::vector<Input>& inputs) {
  const auto path = public_graph(folder);
  if (!path) {
    if (bench.wants(folder + "/")) bench.skip(folder + "/", "CELLSPLIT_GRAPHS is not set");
    return;
  }
  const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(*path), {});
  for (const std::filesystem::path& file : files) {
    const Target target = file.filename().string().starts_with("road-FLA") ? Target{30, 100} : Target{1.5};
    inputs.push_back(
        {folder + "/" + file.filename().string(), kind, target, [=] { return read_simple_graphs(file); }});
  }
}

bool wants_one_thread(const Bench& bench, const Input& input) {
  return input.kind != Kind::hard && bench.wants(input.name + kOneThread);
}

// The selected inputs, with their peers' results. No peer runs after this.
std::vector<Input> raced_inputs(Bench& bench) {
  std::vector<Input> inputs = family_inputs(bench.seed());
  add_files(bench, "hard", Kind::hard, inputs);
  add_files(bench, "networks", Kind::network, inputs);
  std::erase_if(inputs, [&](const Input& input) {
    return !bench.wants(input.name + kAuto) && !wants_one_thread(bench, input);
  });
  std::vector<Race> races;
  for (Input& input : inputs) {
    input.graphs = input.make();
    races.push_back({&input.graphs, input.kind == Kind::hard});
  }
  const std::vector<Winner> winners = run_races(races);
  for (size_t i = 0; i < inputs.size(); ++i) inputs[i].peer = winners[i];
  return inputs;
}

void run_canon(Bench& bench) {
  const std::vector<Input> inputs = raced_inputs(bench);
  std::vector<Result> networks;
  for (const Input& input : inputs) {
    std::optional<Verdict> verdict;
    if (bench.wants(input.name + kAuto)) {
      const Context context = auto_context();
      Result result = measure(input, context, verdict);
      result.work = input.name + kAuto;
      result.target = target_of(input);
      if (input.kind == Kind::network) networks.push_back(result);
      if (input.kind == Kind::cliques) {
        report_cliques(bench, result, context);
      } else {
        bench.report(result);
      }
    }
    if (wants_one_thread(bench, input)) {
      Result result = measure(input, make_context(CELLSPLIT_CPU, 1), verdict);
      result.work = input.name + kOneThread;
      result.target = kOneThreadTarget;
      bench.report(result);
    }
  }
  if (networks.size() > 1 && bench.wants(kNetworkMean)) report_mean(bench, networks);
}

const Suite kSuite("canon", run_canon);

}  // namespace
