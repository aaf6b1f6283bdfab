// Refinement from the unit partition, with lab and ptn in pageable host memory, against Traces and nauty.
#include <optional>
#include <string>
#include <vector>

#include "bench/bench.hpp"
#include "support/families.hpp"
#include "support/graph_file.hpp"
#include "support/handles.hpp"
#include "support/paths.hpp"

#include "support/nauty_peer.hpp"

using namespace cellsplit::test;

namespace {

constexpr int kMillion = 1'000'000;

struct Mode {
  const char* name;
  cellsplit_backend backend;
  int threads = 0;
  bool with_upload = false;  // times cellsplit_graph_init too
};

constexpr Mode kCuda = {"cuda", CELLSPLIT_CUDA};
constexpr Mode kCudaWithUpload = {"cuda with upload", CELLSPLIT_CUDA, 0, true};
constexpr Mode kOneThread = {"cpu 1 thread", CELLSPLIT_CPU, 1};
constexpr Mode kSixteenThreads = {"cpu 16 threads", CELLSPLIT_CPU, 16};
constexpr Mode kAuto = {"auto", CELLSPLIT_AUTO};

struct Row {
  Mode mode;
  Target target;
};

struct PeerRun {
  std::string name;
  double seconds = 0;
  Partition partition;
};

PeerRun run_peer(const TestGraph& input) {
  const Partition unit = unit_partition(input.vertices);
  const auto refine = input.directed ? refine_with_nauty : refine_with_traces;
  PeerRun peer{input.directed ? "nauty refine_sg" : "Traces refine_tr"};
  peer.seconds = peer_seconds([&] { refine(input, peer.partition); }, [&] { peer.partition = unit; });
  return peer;
}

// nauty counts a digraph's arcs in one direction only, so there our cells may be finer.
bool agree(const TestGraph& input, const Partition& ours, const Partition& theirs) {
  const std::vector<int> their_cell = theirs.cells();
  for (int i = 0; i + 1 < input.vertices; ++i) {
    if (ours.ptn[i] != 0 && their_cell[ours.lab[i]] != their_cell[ours.lab[i + 1]]) return false;
  }
  return input.directed || unordered(ours.cells()) == unordered(their_cell);
}

std::string memory_note(const TestGraph& input, uint64_t peak_bytes) {
  const uint64_t limit = 8 * input.arc_count() + uint64_t{96} * input.vertices;
  std::string note = "; peak " + std::to_string(peak_bytes / kMillion) + " MB on the device";
  if (input.directed) return note;
  return note + (peak_bytes > limit ? ", **over** the limit of " : " of ") + std::to_string(limit / kMillion);
}

Result measure(const TestGraph& input, const Mode& mode, const PeerRun& peer) {
  const Context context = make_context(mode.backend, mode.threads);
  if (mode.backend == CELLSPLIT_AUTO && has_gpu()) ok(cellsplit_context_start_device(context));
  const Partition unit = unit_partition(input.vertices);
  Partition ours;
  Graph handle;
  auto stats = sized<cellsplit_refine_stats>();

  const double seconds = median_seconds([&] {
    if (handle.get() == nullptr) handle = make_graph(context, input.view());
    ok(cellsplit_refine(handle, ours.lab.data(), ours.ptn.data(), nullptr, &stats));
  }, [&] {
    ours = unit;
    if (mode.with_upload) handle.reset();
  });

  std::string notes = std::to_string(stats.cells) + " cells, " + std::to_string(stats.rounds) + " rounds";
  if (mode.backend != CELLSPLIT_CPU) notes += ", " + std::to_string(stats.device_rounds) + " on the device";
  if (mode.backend == CELLSPLIT_CUDA) notes += memory_note(input, counters_of(context).peak_device_bytes);
  return {.seconds = seconds,
          .peer = peer.name,
          .peer_seconds = peer.seconds,
          .agrees = stats.cells == ours.cell_count() && agree(input, ours, peer.partition),
          .notes = notes};
}

// Makes the graph and times its peer once for all rows, and only if one of them runs.
void run_rows(Bench& bench, const std::string& name, const std::function<std::optional<TestGraph>()>& make,
              const std::vector<Row>& rows) {
  std::optional<TestGraph> input;
  std::optional<PeerRun> peer;
  for (const Row& row : rows) {
    const std::string work = name + ", " + row.mode.name;
    if (!(row.mode.backend == CELLSPLIT_CUDA ? bench.wants_on_gpu(work) : bench.wants(work))) continue;
    if (!input) input = make();
    if (!input) {
      bench.skip(work, "CELLSPLIT_GRAPHS is not set");
      continue;
    }
    if (!peer) peer = run_peer(*input);
    Result result = measure(*input, row.mode, *peer);
    result.work = work;
    result.target = row.target;
    bench.report(result);
  }
}

void run_family(Bench& bench, const std::string& name, int size, const std::vector<Row>& rows) {
  run_rows(bench, name + " " + short_count(size), [&] { return family(name, size, bench.seed()); }, rows);
}

std::optional<TestGraph> florida_roads() {
  const auto path = public_graph("networks/road-FLA.gr.xz");
  return path ? std::optional(read_simple_graph(*path)) : std::nullopt;
}

void run_refine(Bench& bench) {
  const Row one_thread = {kOneThread, {1, 2}};
  const Row threaded = {kSixteenThreads, {6, 12}};
  run_family(bench, "random", kMillion,
             {{kCuda, {300, 1000}}, {kCudaWithUpload, {50, 150}}, one_thread, threaded});
  for (const char* name : {"skewed", "road", "tree"}) {
    run_family(bench, name, kMillion, {{kCuda, {150, 500}}, one_thread, threaded});
  }
  run_rows(bench, "road-FLA", florida_roads, {{kCuda, {75, 300}}, {kOneThread}});
  run_family(bench, "grid", kMillion, {{kCuda, {15, 50}}, one_thread});
  run_family(bench, "path", kMillion, {{kCuda, {1, 2}}, one_thread});
  for (const char* name : {"cubic", "cliques"}) run_family(bench, name, kMillion, {one_thread});

  for (const int size : {100, 10'000, 100'000}) {
    for (const char* name : {"random", "skewed", "road", "tree", "grid", "path", "cubic", "cliques"}) {
      run_family(bench, name, size, {{kAuto, {1, 2}}});
    }
  }

  // Shapes that the library is not tuned to: none may lose.
  const std::vector<Row> untuned = {{kCuda, {1}}, {kOneThread, {1}}, {kAuto, {1}}};
  for (const char* name : {"star", "lollipop", "tailed"}) run_family(bench, name, kMillion, untuned);
  run_family(bench, "hypercube", 1 << 20, untuned);
  run_family(bench, "dense", 5000, untuned);
  run_family(bench, "web", 100'000, untuned);

  run_family(bench, "random", 8 * kMillion, {{kCuda, {300, 1000}}});
}

const Suite kSuite("refine", run_refine);

}  // namespace
