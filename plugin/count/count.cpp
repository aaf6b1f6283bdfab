#include "count/count.hpp"

#include <algorithm>

#include "count/cell_checker.hpp"
#include "cpu/count.hpp"

namespace cellsplit {
namespace {

// Rough costs, which only have to tell the two sides apart.
constexpr double kHostSecondsPerArc = 1.2e-9;
constexpr double kHostSecondsPerByte = 2e-11;
constexpr double kDeviceSecondsPerCall = 5e-5;
constexpr double kDeviceSecondsPerArc = 1e-11;
constexpr double kDeviceSecondsPerBatchedArc = 2e-10;
constexpr double kBusSecondsPerByte = 8e-11;

struct CountWorkspace {
  explicit CountWorkspace(Context& context) : checker(context.host()), on_host(context.host()) {}

  CellChecker checker;
  HostCounter on_host;
  std::unique_ptr<DeviceCounter> on_device;

  // Stand-ins for the caller's device arrays, when the host does the work.
  HostArray<int> lab;
  HostArray<unsigned> counts;
  HostArray<VertexCount> entries;
};

// One call, with what dense and sparse results share.
class Call {
 public:
  Call(Graph& graph, const CountJob& job)
      : graph_(graph),
        context_(graph.context()),
        space_(context_.workspace<CountWorkspace>()),
        job_(job),
        coverage_(check_ranges(job.cells, graph.vertices())) {
    context_.require_array(job.lab, coverage_.hull.end, job.lab_memory, "lab");
    if (coverage_.members > static_cast<size_t>(graph.vertices())) refuse_vertices();
  }

  void count(const DenseCounts& out) {
    const size_t size = job_.cells.size() * graph_.vertices();
    const size_t bytes = size * sizeof(unsigned);
    context_.require_array(out.counts, size, out.memory, "counts");
    if (size == 0) return;
    const auto cost_on_device = [&](size_t /*arcs*/) {
      return static_cast<double>(bytes) *
             (out.accumulate ? 2 * kBusSecondsPerByte : kBusSecondsPerByte - kHostSecondsPerByte);
    };
    if (ran_on_device(out.memory, cost_on_device, [&](DeviceCounter& counter, DeviceRows& rows) {
      return counter.count(rows, job_, out);
    })) {
      return;
    }
    const CountJob job = checked_on_host();
    const Rows& rows = graph_.listed().rows;
    if (out.memory == Memory::host) return space_.on_host.count(rows, job, out);
    space_.counts.reset(context_.host(), size);
    if (out.accumulate) context_.device().to_host({{space_.counts.data(), out.counts, bytes}});
    space_.on_host.count(rows, job, {space_.counts.data(), Memory::host, out.accumulate});
    context_.device().to_device({{out.counts, space_.counts.data(), bytes}});
  }

  // Returns how many entries the lists have.
  size_t list(const CountLists& out) {
    const size_t most = std::min(graph_.arcs(), job_.cells.size() * graph_.vertices());
    context_.require_array(out.entries, std::min(out.capacity, most), out.memory, "entries");
    if (job_.cells.empty() || graph_.vertices() == 0) {
      std::fill_n(out.ends, job_.cells.size(), 0);
      return 0;
    }
    const auto cost_on_device = [&](size_t arcs) {
      // The host pays about as much to put its lists in order as the bus does to move them.
      return kDeviceSecondsPerCall +
             (job_.cells.size() > 1 ? kDeviceSecondsPerBatchedArc * static_cast<double>(arcs) : 0);
    };
    size_t total = 0;
    if (ran_on_device(out.memory, cost_on_device, [&](DeviceCounter& counter, DeviceRows& rows) {
      const std::optional<size_t> listed = counter.list(rows, job_, out);
      total = listed.value_or(0);
      return listed.has_value();
    })) {
      return total;
    }
    const CountJob job = checked_on_host();
    const Rows& rows = graph_.listed().rows;
    if (out.memory == Memory::host) return space_.on_host.list(rows, job, out);
    space_.entries.reset(context_.host(), std::min(out.capacity, most));
    total = space_.on_host.list(rows, job,
                                {space_.entries.data(), Memory::host, space_.entries.size(), out.ends});
    if (total <= out.capacity)
      context_.device().to_device({{out.entries, space_.entries.data(), total * sizeof(VertexCount)}});
    return total;
  }

 private:
  [[nodiscard]] size_t estimated_arcs() const {
    if (!graph_.is_on_host()) return coverage_.members * (graph_.arcs() / graph_.vertices());
    size_t arcs = 0;
    for (const LabRange cell : job_.cells) arcs += estimate_arcs(graph_.listed().rows, job_.lab, cell);
    return arcs;
  }

  // result_cost(arcs) is how much longer the device takes to deliver the results to the host.
  template <class Cost>
  Device* choose_device(Memory result_memory, const Cost& result_cost) {
    if (job_.method != CountMethod::automatic)
      return job_.method == CountMethod::host ? nullptr : &context_.device();
    if (context_.backend() != Backend::automatic) return graph_.device_if_worthwhile(0);
    constexpr double kAlways = 1e9;
    if (job_.lab_memory == Memory::device || result_memory == Memory::device)
      return graph_.device_if_worthwhile(kAlways);
    const size_t arcs = estimated_arcs();
    const auto threads = static_cast<double>(space_.on_host.threads_for(arcs, graph_.vertices()));
    return graph_.device_if_worthwhile(
        (static_cast<double>(arcs) * ((kHostSecondsPerArc / threads) - kDeviceSecondsPerArc)) -
        kDeviceSecondsPerCall - result_cost(arcs));
  }

  // run(counter, rows) returns whether the vertices were good.
  template <class Cost, class Run>
  bool ran_on_device(Memory result_memory, const Cost& result_cost, const Run& run) {
    Device* device = choose_device(result_memory, result_cost);
    return device != nullptr && try_on_device(graph_, [&] {
      if (!space_.on_device) space_.on_device = device->make_counter();
      if (!run(*space_.on_device, graph_.listed_on_device())) refuse_vertices();
    });
  }

  // The job with `lab` on the host and its vertices checked.
  CountJob checked_on_host() {
    CountJob job = job_;
    if (job.lab_memory == Memory::device && coverage_.members > 0) {
      const LabRange hull = coverage_.hull;
      space_.lab.reset(context_.host(), graph_.vertices());
      context_.device().to_host({{&space_.lab[hull.begin], job.lab + hull.begin, hull.size() * sizeof(int)}});
      job.lab = space_.lab.data();
    }
    space_.checker.check(job.lab, job.cells, graph_.vertices());
    return job;
  }

  // For vertices that are known to be bad: the host finds the place.
  [[noreturn]] void refuse_vertices() {
    checked_on_host();
    fail(Status::invalid_argument, "lab changed during the call");
  }

  Graph& graph_;
  Context& context_;
  CountWorkspace& space_;
  const CountJob& job_;
  Coverage coverage_;
};

}  // namespace

void count_dense(Graph& graph, const CountJob& job, const DenseCounts& out) { Call(graph, job).count(out); }

void count_sparse(Graph& graph, const CountJob& job, const CountLists& out) {
  const size_t total = Call(graph, job).list(out);
  if (total > out.capacity) {
    fail(Status::limit_exceeded, "the lists need ", total, " entries, but the capacity is ", out.capacity);
  }
}

}  // namespace cellsplit
