// What models and populations share: a checked shape, a precision, and first weights.
#pragma once

#include <span>

#include "common/mlp.hpp"
#include "mlp/resident.hpp"

namespace cellsplit::mlp {

enum class Precision { float32, float64 };

// Calls body(Real{}).
template <class Body>
void with_real(Precision precision, const Body& body) {
  if (precision == Precision::float32) {
    body(float{});
  } else {
    body(double{});
  }
}

constexpr size_t bytes_of(Precision precision) {
  return precision == Precision::float32 ? sizeof(float) : sizeof(double);
}

constexpr int kAllNets = -1;
constexpr int kMaxWidth = 1 << 20;
constexpr size_t kMaxValues = size_t{1} << 32;  // in the weights of a handle, or a matrix of a data set

// Fails unless `value` lies in [low, high], which NaN does not.
template <class Number>
Number in_range(Number value, std::type_identity_t<Number> low, std::type_identity_t<Number> high,
                const char* name) {
  if (value >= low && value <= high) return value;
  fail(Status::invalid_argument, name, " is ", value, "; it must be ", low, " to ", high);
}

NetShape make_shape(std::span<const int> widths, std::span<const Activation> activations, bool biases,
                    Loss loss);

// Several nets of one shape.
struct Nets {
  Nets(const NetShape& checked_shape, Precision of_weights, int nets);

  [[nodiscard]] size_t parameters() const { return shape.parameters(); }
  [[nodiscard]] size_t bytes_each() const { return parameters() * bytes_of(precision); }
  [[nodiscard]] size_t bytes() const { return count * bytes_each(); }

  struct Range {
    size_t first;
    size_t count;
  };
  // One net, or kAllNets.
  [[nodiscard]] Range select(int net) const;

  NetShape shape;
  Precision precision;
  int count;
};

// Net k gets the first weights of seeds[k].
void draw_weights(const Host& host, const Nets& nets, std::span<const uint64_t> seeds, Resident& weights);

// Widens `count` numbers of the array, from `first` on.
void copy_as_doubles(Resident& array, Precision precision, size_t first, size_t count, double* out);

}  // namespace cellsplit::mlp
