// Half of a graph's vertices as one cell, with the counts left on the device. The peers get the cell's
// entries already gathered into one array. All times are wall times that end with a synchronize.
#include <chrono>
#include <cmath>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>
#include <stdexcept>
#include <vector>

#include "bench/count_bench.hpp"
#include "support/device_array.hpp"
#include "support/handles.hpp"
#include "support/random.hpp"

namespace cellsplit::test {
namespace {

constexpr int kBlocks = 2048;
constexpr int kThreads = 256;

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <class Body>
__global__ void for_each_kernel(size_t count, Body body) {
  for (size_t i = (blockIdx.x * kThreads) + threadIdx.x; i < count; i += size_t{kBlocks} * kThreads) body(i);
}

template <class Body>
void for_each(size_t count, Body body) {
  for_each_kernel<<<kBlocks, kThreads>>>(count, body);
  check(cudaGetLastError());
}

// Sizes the scratch of a CUB algorithm, and returns a step that runs it.
template <class Algorithm>
Step with_scratch(const Algorithm& algorithm) {
  size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  return [=, scratch = DeviceArray<char>(bytes)] {
    size_t size = bytes;
    check(algorithm(scratch.data(), size));
    synchronize_device();
  };
}

struct Shape {
  bool skewed;
  int vertices;
  int degree;  // before repeats are dropped
};

// Pairs drawn as in the families "random" and "skewed", in both directions, each as source * 2^32 + target.
void draw_arcs(const Shape& shape, uint64_t seed, const DeviceArray<uint64_t>& arcs) {
  const DeviceArray<int> shuffled(Random(seed).permutation(shape.vertices));
  const int* names = shuffled.data();
  uint64_t* keys = arcs.data();
  for_each(arcs.size() / 2, [=] __device__(size_t i) {
    Random random(seed, i + 1);
    const auto draw = [&]() -> uint64_t {
      const double u = random.unit();
      return names[static_cast<int>(shape.vertices * (shape.skewed ? u * u * u * u : u))];
    };
    const uint64_t from = draw();
    uint64_t to = draw();
    while (to == from) to = draw();
    keys[2 * i] = (from << 32) | to;
    keys[(2 * i) + 1] = (to << 32) | from;
  });
  synchronize_device();
}

struct DeviceCsr {
  DeviceArray<size_t> starts;
  DeviceArray<int> neighbors;
};

// The host would take minutes to make these graphs.
DeviceCsr generate(const Shape& shape, uint64_t seed) {
  const int drawn = shape.vertices * shape.degree;
  const DeviceArray<uint64_t> first(drawn);
  const DeviceArray<uint64_t> second(drawn);
  const DeviceArray<int> kept(1);
  draw_arcs(shape, seed, first);
  cub::DoubleBuffer<uint64_t> keys(first.data(), second.data());
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, drawn);
  })();
  with_scratch([&](void* scratch, size_t& bytes) {
    return cub::DeviceSelect::Unique(scratch, bytes, keys.Current(), keys.Alternate(), kept.data(), drawn);
  })();

  const size_t count = kept.to_host()[0];
  DeviceCsr graph{DeviceArray<size_t>(shape.vertices + 1), DeviceArray<int>(count)};
  const uint64_t* arcs = keys.Alternate();
  size_t* starts = graph.starts.data();
  int* neighbors = graph.neighbors.data();
  for_each(count + 1, [=] __device__(size_t i) {
    const size_t source = i < count ? arcs[i] >> 32 : shape.vertices;
    for (size_t v = i > 0 ? (arcs[i - 1] >> 32) + 1 : 0; v <= source; ++v) starts[v] = i;
    if (i < count) neighbors[i] = static_cast<int>(arcs[i]);
  });
  synchronize_device();
  return graph;
}

DeviceArray<int> gather_rows(const DeviceCsr& graph, const std::vector<int>& cell) {
  const std::vector<size_t> starts = graph.starts.to_host();
  std::vector<size_t> shifts = {0};
  std::vector<size_t> ends = {0};
  for (const int v : cell) {
    shifts.push_back(starts[v] - ends.back());
    ends.push_back(ends.back() + starts[v + 1] - starts[v]);
  }
  const DeviceArray<size_t> device_shifts(shifts);
  const DeviceArray<size_t> device_ends(ends);
  DeviceArray<int> entries(ends.back());
  for_each(cell.size() * 32, [shift = device_shifts.data(), end = device_ends.data(),
                              from = graph.neighbors.data(), to = entries.data()] __device__(size_t thread) {
    const size_t row = (thread / 32) + 1;
    for (size_t i = end[row - 1] + (thread % 32); i < end[row]; i += 32) to[i] = from[i + shift[row]];
  });
  synchronize_device();
  return entries;
}

void count_with_global_atomics(const DeviceArray<int>& entries, const DeviceArray<int>& counts) {
  check(cudaMemsetAsync(counts.data(), 0, counts.bytes()));
  for_each(entries.size(),
           [from = entries.data(), to = counts.data()] __device__(size_t i) { atomicAdd(to + from[i], 1); });
  synchronize_device();
}

// CUB keeps a histogram for each block and indexes them all with an int, which overflows on more bins.
constexpr int kMostCubBins = 1'000'000;

Step cub_histogram(const DeviceArray<int>& entries, const DeviceArray<int>& counts) {
  const auto bins = static_cast<int>(counts.size());
  return with_scratch([=](void* scratch, size_t& bytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, entries.data(), counts.data(), bins + 1, 0,
                                               bins, static_cast<int>(entries.size()));
  });
}

// How long a device copy takes to move as many bytes, read and written, as the entries have.
double copy_seconds(const DeviceArray<int>& entries) {
  const DeviceArray<int> copy(entries.size());
  return median_seconds([&] {
    check(cudaMemcpyAsync(copy.data(), entries.data(), entries.bytes(), cudaMemcpyDeviceToDevice));
    synchronize_device();
  }) / 2;
}

std::string microseconds(double seconds) { return std::to_string(std::lround(seconds * 1e6)) + " µs"; }

// Our side of a row.
Result time_library(const DeviceCsr& input, const std::vector<int>& cell, const DeviceArray<int>& counts) {
  const Context context = make_context(CELLSPLIT_CUDA);
  const Graph graph =
      make_graph(context, sized<cellsplit_graph_view>({.vertices = static_cast<int>(counts.size()),
                                                       .starts = input.starts.data(),
                                                       .neighbors = input.neighbors.data(),
                                                       .memory = CELLSPLIT_DEVICE}));
  const DeviceArray<int> device_lab(cell);
  const cellsplit_cell range = {0, static_cast<int>(cell.size())};
  const auto count_from = [&](const int* lab, cellsplit_memory memory) -> Step {
    const auto options =
        sized<cellsplit_count_options>({.lab_memory = memory, .result_memory = CELLSPLIT_DEVICE});
    return [&, lab, options] { ok(cellsplit_count_dense(graph, lab, &range, 1, counts.data(), &options)); };
  };
  const auto start = std::chrono::steady_clock::now();
  count_from(device_lab.data(), CELLSPLIT_DEVICE)();
  const std::chrono::duration<double> first = std::chrono::steady_clock::now() - start;
  const double host_lab = median_seconds(count_from(cell.data(), CELLSPLIT_HOST));
  return {
      .seconds = median_seconds(count_from(device_lab.data(), CELLSPLIT_DEVICE)),
      .notes = microseconds(host_lab) + " with lab on the host; first call " + microseconds(first.count())};
}

void run_shape(Bench& bench, const Shape& shape) {
  const std::string work =
      std::string("half of ") + (shape.skewed ? "skewed " : "uniform ") + short_count(shape.vertices);
  if (!bench.wants_on_gpu(work)) return;
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes));
  if (free_bytes / 22 < static_cast<size_t>(shape.vertices) * shape.degree)
    return bench.skip(work, "too little device memory");

  const DeviceCsr input = generate(shape, bench.seed());
  std::vector<int> cell = Random(bench.seed() + 1).permutation(shape.vertices);
  cell.resize(shape.vertices / 2);
  const DeviceArray<int> entries = gather_rows(input, cell);
  const DeviceArray<int> counts(shape.vertices);
  Result result = time_library(input, cell, counts);
  result.work = work;
  result.notes = short_count(static_cast<int64_t>(entries.size() / 1'000'000 * 1'000'000)) +
                 " arcs in the cell; " + result.notes;

  const std::vector<int> ours = counts.to_host();
  result.agrees = true;
  const auto time_peer = [&](const Step& run) {
    check(cudaMemset(counts.data(), -1, counts.bytes()));
    const double seconds = median_seconds(run);
    result.agrees &= counts.to_host() == ours;
    return seconds;
  };
  const auto report = [&](const char* peer, double seconds, Target target) {
    result.peer = peer;
    result.peer_seconds = seconds;
    result.target = target;
    bench.report(result);
    result.notes.clear();
  };
  const double atomics = time_peer([&] { count_with_global_atomics(entries, counts); });
  if (shape.vertices > kMostCubBins) return report("global atomics", atomics, {1, 2});
  const double cub = time_peer(cub_histogram(entries, counts));
  if (shape.vertices > 50'000) {
    report("global atomics", atomics, {2, 4});
    report("CUB HistogramEven", cub, {2, 4});
  } else {
    report("CUB HistogramEven", cub, {10});
    report("copy bandwidth", copy_seconds(entries), {0.6, 0.9});
  }
}

}  // namespace

void run_device_counts(Bench& bench) {
  // These degrees leave over 2^27 arcs in the cell.
  for (const Shape shape :
       {Shape{false, 20'000, 24'000}, Shape{false, 50'000, 6000}, Shape{true, 50'000, 13'000}})
    run_shape(bench, shape);
  for (const int vertices : {250'000, 1'000'000, 8'000'000}) {
    for (const bool skewed : {false, true}) run_shape(bench, {skewed, vertices, 64});
  }
}

}  // namespace cellsplit::test
