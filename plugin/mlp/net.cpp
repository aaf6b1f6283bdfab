#include "mlp/net.hpp"

#include <cmath>

#include "common/mlp_random.hpp"
#include "cpu/parallel.hpp"

namespace cellsplit::mlp {
namespace {

constexpr size_t kMaxParameters = size_t{1} << 28;
constexpr int kMaxNets = 1 << 24;

// Uniform weights within He's bound for ReLU and Glorot's otherwise. Biases differ too, or differential
// evolution could never move them.
template <class Real>
void draw_net(const NetShape& shape, uint64_t seed, Real* parameters) {
  const RandomStream stream(seed, Purpose::first_weights);
  const auto draw = [&](int begin, int end, double bound) {
    for (int i = begin; i < end; ++i)
      parameters[i] = static_cast<Real>(((2 * stream.uniform(i)) - 1) * bound);
  };
  for (int l = 0; l < shape.layers; ++l) {
    const int inputs = shape.widths[l];
    const int fan = shape.activations[l] == Activation::relu ? inputs : inputs + shape.widths[l + 1];
    draw(shape.offsets[l], shape.bias_offset(l), std::sqrt(6.0 / fan));
    draw(shape.bias_offset(l), shape.offsets[l + 1], std::sqrt(1.0 / inputs));
  }
}

}  // namespace

NetShape make_shape(std::span<const int> widths, std::span<const Activation> activations, bool biases,
                    Loss loss) {
  const auto layers = static_cast<int>(in_range(activations.size(), 1, kMaxLayers, "the number of layers"));
  NetShape shape{.layers = layers, .biases = biases, .loss = loss};
  for (int l = 0; l <= layers; ++l) shape.widths[l] = in_range(widths[l], 1, kMaxWidth, "a layer's width");
  for (int l = 0; l < layers; ++l) {
    const size_t end = shape.offsets[l] + ((widths[l] + (biases ? size_t{1} : 0)) * widths[l + 1]);
    if (end > kMaxParameters)
      fail(Status::limit_exceeded, "a net may have at most ", kMaxParameters, " parameters");
    shape.offsets[l + 1] = static_cast<int>(end);
    shape.activations[l] = activations[l];
  }
  if (loss == Loss::cross_entropy && activations.back() != Activation::linear) {
    fail(Status::invalid_argument,
         "cross-entropy applies the softmax itself, so the last layer must be linear");
  }
  return shape;
}

Nets::Nets(const NetShape& checked_shape, Precision of_weights, int nets)
    : shape(checked_shape),
      precision(of_weights),
      count(in_range(nets, 1, INT32_MAX, "the number of members")) {
  if (count > kMaxNets || count * parameters() > kMaxValues) {
    fail(Status::limit_exceeded, count, " nets of ", parameters(), " parameters pass the limit of ", kMaxNets,
         " nets, or of ", kMaxValues, " parameters in all");
  }
}

Nets::Range Nets::select(int net) const {
  if (net == kAllNets) return {0, static_cast<size_t>(count)};
  return {static_cast<size_t>(in_range(net, 0, count - 1, "the member or individual")), 1};
}

void draw_weights(const Host& host, const Nets& nets, std::span<const uint64_t> seeds, Resident& weights) {
  with_real(nets.precision, [&]<class Real>(Real) {
    Real* all = weights.overwrite<Real>();
    parallel_for(host, nets.count, 1 + (kLightGrain / nets.parameters()),
                 [&](size_t k) { draw_net(nets.shape, seeds[k], all + (k * nets.parameters())); });
  });
}

void copy_as_doubles(Resident& array, Precision precision, size_t first, size_t count, double* out) {
  with_real(precision, [&]<class Real>(Real) { std::copy_n(array.read<Real>() + first, count, out); });
}

}  // namespace cellsplit::mlp
