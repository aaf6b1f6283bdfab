#include "refine/policy.hpp"

#include <algorithm>

namespace cellsplit {
namespace {

constexpr int kSmallGraph = 40000;  // its state fits in a core's cache
constexpr double kNanosecond = 1e-9;
constexpr double kDeviceCallSeconds = 250e-6;
constexpr double kDeviceRoundSeconds = 15e-6;  // however little it does
constexpr double kHostSecondsPerWork = 10e-9;

double host_speedup(const Graph& graph) {
  constexpr double kWorkPerThread = 2e5;
  const double work = (8.0 * graph.vertices()) + static_cast<double>(graph.shape().arcs);
  return std::clamp(work / kWorkPerThread, 1.0, std::max(1.0, 0.6 * graph.context().host().threads));
}

}  // namespace

double seconds_saved_on_device(const Graph& graph) {
  const double n = graph.vertices();
  const auto arcs = static_cast<double>(graph.shape().arcs);
  const double per_vertex = graph.vertices() < kSmallGraph ? 35 : 70;
  const double on_host = ((per_vertex * n) + (1.5 * arcs)) * kNanosecond / host_speedup(graph);
  return on_host - kDeviceCallSeconds - ((n + (0.02 * arcs)) * kNanosecond);
}

bool should_start_on_host(const Graph& graph) {
  return graph.context().backend() == Backend::automatic && graph.vertices() < kSmallGraph &&
         graph.is_on_host();
}

Stint stint_before_moving(const Graph& graph, bool on_device) {
  const double download = graph.is_on_host() ? 0 : static_cast<double>(graph.arcs()) * kNanosecond;
  const double moving = (kDeviceCallSeconds / 4) + download +
                        ((2 + (6 / host_speedup(graph))) * graph.vertices() * kNanosecond);
  const auto break_even = static_cast<int64_t>(kDeviceRoundSeconds / kHostSecondsPerWork);
  if (on_device)
    return {.low = break_even / 2, .patience = static_cast<int64_t>(moving / kDeviceRoundSeconds)};
  return {.high = 4 * break_even,
          .patience = static_cast<int64_t>(moving * host_speedup(graph) / kHostSecondsPerWork)};
}

}  // namespace cellsplit
