#include "mlp/engine.hpp"

namespace cellsplit::mlp {
namespace {

// Rough rates of multiply-adds.
constexpr double kPerThreadSecond = 1e10;
constexpr double kPerMultiprocessorSecond = 3e10;
constexpr double kPerDeviceSecond = 2e12;

constexpr double kProductsWorthAThread = 1e6;
constexpr size_t kParametersOnChip = 16384;
constexpr double kLayerSecondsOnChip = 0.5e-6;
constexpr double kLayerSecondsByLaunches = 15e-6;

double host_seconds(const Host& host, double products, double parallel_parts) {
  return products / kPerThreadSecond / std::clamp<double>(parallel_parts, 1, host.threads);
}

}  // namespace

double seconds_saved_in_epoch(const Host& host, const Nets& nets, int samples, int batch) {
  const double per_step = 3.0 * static_cast<double>(nets.parameters()) * batch;
  const double steps = static_cast<double>(samples) / batch;
  const double products = per_step * steps * nets.count;
  const double step_latency =
      nets.parameters() <= kParametersOnChip
          ? (nets.shape.layers * kLayerSecondsOnChip) + (per_step / kPerMultiprocessorSecond)
          : nets.shape.layers * kLayerSecondsByLaunches * nets.count;
  return host_seconds(host, products, nets.count * std::max(1.0, per_step / kProductsWorthAThread)) -
         std::max(steps * step_latency, products / kPerDeviceSecond);
}

double seconds_saved_in_evaluation(const Host& host, const NetShape& shape, size_t nets, int samples) {
  constexpr double kSecondsPerValueMoved = 0.5e-9;
  const double products = static_cast<double>(nets) * shape.parameters() * samples;
  const double moved = static_cast<double>(samples) * (shape.inputs() + shape.outputs());
  return host_seconds(host, products, products / kProductsWorthAThread) - (products / kPerDeviceSecond) -
         (moved * kSecondsPerValueMoved) - (shape.layers * kLayerSecondsByLaunches);
}

}  // namespace cellsplit::mlp
