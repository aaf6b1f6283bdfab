// Counts with host arrays against the serial loop: the calls of a real refinement, and one large cell.
#include "bench/count_bench.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <vector>

#include "support/families.hpp"
#include "support/handles.hpp"
#include "support/random.hpp"

using namespace cellsplit::test;

namespace {

// Refines with a queue of splitters, as nauty and Traces do, and records the cells that it counts. Later
// splits only reorder a cell, so the final `lab` serves all of the calls.
class Recording {
 public:
  explicit Recording(const TestGraph& input)
      : lab(input.vertices),
        place_(input.vertices),
        cell_(input.vertices),
        end_(input.vertices),
        untouched_end_(input.vertices),
        counts_(input.vertices),
        is_queued_(input.vertices) {
    std::iota(lab.begin(), lab.end(), 0);
    place_ = lab;
    end_[0] = untouched_end_[0] = input.vertices;
    enqueue(0);
    while (calls.size() < queue_.size()) {
      const int splitter = queue_[calls.size()];
      is_queued_[splitter] = false;
      calls.push_back({splitter, end_[splitter]});
      for (const int cell : touch(input, calls.back())) split(cell);
    }
  }

  std::vector<int> lab;
  std::vector<cellsplit_cell> calls;

 private:
  void enqueue(int cell) {
    if (!is_queued_[cell]) queue_.push_back(cell);
    is_queued_[cell] = true;
  }

  // Counts, moves the touched vertices to the ends of their cells, and returns those cells.
  std::vector<int> touch(const TestGraph& input, cellsplit_cell splitter) {
    std::vector<int> cells;
    for (const int v : std::vector(lab.begin() + splitter.begin, lab.begin() + splitter.end)) {
      for (const int neighbor : input.row(v)) {
        const int cell = cell_[neighbor];
        if (end_[cell] == cell + 1 || counts_[neighbor]++ > 0) continue;
        if (untouched_end_[cell] == end_[cell]) cells.push_back(cell);
        const int other = lab[--untouched_end_[cell]];
        std::swap(lab[place_[neighbor]], lab[place_[other]]);
        std::swap(place_[neighbor], place_[other]);
      }
    }
    return cells;
  }

  void split(int cell) {
    const int touched = untouched_end_[cell];
    const int end = end_[cell];
    std::sort(lab.begin() + touched, lab.begin() + end,
              [&](int a, int b) { return counts_[a] < counts_[b]; });
    std::vector<int> parts = {cell};
    for (int i = touched; i < end; ++i) {
      if (i > cell && counts_[lab[i]] != counts_[lab[i - 1]]) parts.push_back(i);
      place_[lab[i]] = i;
      cell_[lab[i]] = parts.back();
    }
    for (int i = touched; i < end; ++i) counts_[lab[i]] = 0;
    for (size_t k = 0; k < parts.size(); ++k)
      end_[parts[k]] = untouched_end_[parts[k]] = k + 1 < parts.size() ? parts[k + 1] : end;
    const int spared =
        is_queued_[cell] ? cell : std::ranges::max(parts, {}, [&](int part) { return end_[part] - part; });
    for (const int part : parts) {
      if (part != spared) enqueue(part);
    }
  }

  std::vector<int> place_, cell_, end_, untouched_end_, counts_, queue_;
  std::vector<bool> is_queued_;
};

// The serial loop over a sparsegraph's arrays.
template <class Visit>
void for_each_neighbor(const TestGraph& input, const int* lab, cellsplit_cell cell, const Visit& visit) {
  for (int i = cell.begin; i < cell.end; ++i) {
    for (const int neighbor : input.row(lab[i])) visit(neighbor);
  }
}

Result replay_accumulating(const Graph& graph, const TestGraph& input, const Recording& recording) {
  const auto options = sized<cellsplit_count_options>({.accumulate = 1});
  const int* lab = recording.lab.data();
  std::vector<int> ours(input.vertices);
  std::vector<int> theirs(input.vertices);
  const auto run_ours = [&] {
    for (const cellsplit_cell& cell : recording.calls)
      ok(cellsplit_count_dense(graph, lab, &cell, 1, ours.data(), &options));
  };
  const auto run_theirs = [&] {
    for (const cellsplit_cell cell : recording.calls) {
      for_each_neighbor(input, lab, cell, [counts = theirs.data()](int v) { ++counts[v]; });
    }
  };
  // The two are close and wait on memory that other programs share, so they take turns.
  std::array<double, 3> our_times{};
  std::array<double, 3> their_times{};
  for (size_t turn = 0; turn < our_times.size(); ++turn) {
    our_times[turn] = peer_seconds(run_ours, [&] { std::ranges::fill(ours, 0); });
    their_times[turn] = peer_seconds(run_theirs, [&] { std::ranges::fill(theirs, 0); });
  }
  std::ranges::sort(our_times);
  std::ranges::sort(their_times);
  return {.seconds = our_times[1],
          .peer = "serial loop",
          .peer_seconds = their_times[1],
          .agrees = ours == theirs};
}

// Both sides read each (vertex, count) pair once, as a refinement would. The peer's pairs are not sorted.
Result replay_listing(const Graph& graph, const TestGraph& input, const Recording& recording) {
  const int* lab = recording.lab.data();
  const auto weigh = [](uint64_t vertex, uint64_t count) { return (vertex + count) * count; };
  std::vector<cellsplit_vertex_count> entries(input.vertices);
  std::vector<int> counts(input.vertices);
  std::vector<int> hits(input.vertices);
  uint64_t ours = 0;
  uint64_t theirs = 0;
  const auto run_ours = [&] {
    uint64_t sum = 0;
    for (const cellsplit_cell& cell : recording.calls) {
      size_t length = 0;
      ok(cellsplit_count_sparse(graph, lab, &cell, 1, entries.data(), entries.size(), &length, nullptr));
      for (size_t i = 0; i < length; ++i) sum += weigh(entries[i].vertex, entries[i].count);
    }
    ours = sum;
  };
  const auto run_theirs = [&] {
    uint64_t sum = 0;
    for (const cellsplit_cell cell : recording.calls) {
      size_t length = 0;
      for_each_neighbor(input, lab, cell, [&](int v) {
        if (counts[v]++ == 0) hits[length++] = v;
      });
      for (size_t i = 0; i < length; ++i) sum += weigh(hits[i], std::exchange(counts[hits[i]], 0));
    }
    theirs = sum;
  };
  return {.seconds = median_seconds(run_ours),
          .peer = "serial loop with a hit list",
          .peer_seconds = median_seconds(run_theirs),
          .agrees = ours == theirs};
}

void run_replays(Bench& bench, const std::string& name, int size) {
  std::optional<TestGraph> input;
  std::optional<Recording> recording;
  for (const bool lists : {false, true}) {
    const std::string work =
        "refinement loop, " + name + " " + short_count(size) + (lists ? ", lists" : ", accumulated");
    if (!bench.wants(work)) continue;
    if (!input) recording.emplace(input.emplace(family(name, size, bench.seed())));
    const Context context = make_context(CELLSPLIT_AUTO);
    const Graph graph = make_graph(context, input->view());
    Result result = (lists ? replay_listing : replay_accumulating)(graph, *input, *recording);
    const auto singletons = std::ranges::count_if(
        recording->calls, [](cellsplit_cell cell) { return cell.end == cell.begin + 1; });
    result.work = work;
    result.target = {0.9, 1};
    result.notes =
        std::to_string(recording->calls.size()) + " calls, " + std::to_string(singletons) + " of one vertex";
    bench.report(result);
  }
}

void run_large_cell(Bench& bench, int size) {
  std::optional<TestGraph> input;
  for (const cellsplit_backend backend : {CELLSPLIT_CPU, CELLSPLIT_CUDA, CELLSPLIT_AUTO}) {
    const std::string work =
        "host arrays, half of random " + short_count(size) + std::array{", auto", ", cpu", ", cuda"}[backend];
    if (!(backend == CELLSPLIT_CPU ? bench.wants(work) : bench.wants_on_gpu(work))) continue;
    if (!input) input = family("random", size, bench.seed());
    const Context context = make_context(backend);
    if (backend == CELLSPLIT_AUTO) ok(cellsplit_context_start_device(context));
    const Graph graph = make_graph(context, input->view());
    const std::vector<int> lab = Random(bench.seed() + 1).permutation(size);
    std::vector<int> ours(size);
    std::vector<int> theirs(size);
    const auto run_theirs = [&] {
      std::ranges::fill(theirs, 0);
      for_each_neighbor(*input, lab.data(), {0, size / 2}, [counts = theirs.data()](int v) { ++counts[v]; });
    };
    bench.report({.work = work,
                  .seconds = median_seconds(
                      [&] { ok(cellsplit_count_neighbors(graph, lab.data(), 0, size / 2, ours.data())); }),
                  .peer = "serial loop",
                  .peer_seconds = peer_seconds(run_theirs),
                  .agrees = ours == theirs});
  }
}

void run_count(Bench& bench) {
#if CELLSPLIT_HAS_CUDA
  run_device_counts(bench);
#else
  if (bench.wants("large cells")) bench.skip("large cells", "this build has no CUDA");
#endif
  for (const int size : {10'000, 1'000'000}) run_large_cell(bench, size);
  for (const char* name : {"random", "skewed", "road", "tree"}) run_replays(bench, name, 1'000'000);
  run_replays(bench, "random", 10'000);
}

const Suite kSuite("count", run_count);

}  // namespace
