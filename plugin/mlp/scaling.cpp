#include "mlp/scaling.hpp"

#include <cmath>

#include "common/error.hpp"
#include "cpu/parallel.hpp"

namespace cellsplit::mlp {
namespace {

template <class Real>
size_t first_not_finite(const Host& host, const Real* values, size_t count) {
  return parallel_find(host, count, 4 * kLightGrain, [&](size_t i) { return !std::isfinite(values[i]); });
}

}  // namespace

void require_finite(const Host& host, std::span<const double> rows, size_t columns, const char* name,
                    size_t first_row) {
  const size_t bad = first_not_finite(host, rows.data(), rows.size());
  if (bad == rows.size()) return;
  fail(Status::invalid_argument, name, "[", first_row + (bad / columns), "][", bad % columns, "] is ",
       rows[bad], "; it must be finite");
}

// Sums of differences lose no digits to a large mean, and are exactly zero for a constant column.
Scaler Scaler::fit(ScalingKind kind, std::span<const double> rows, size_t columns) {
  Scaler scaler{.kind = kind};
  if (kind != ScalingKind::standard) return scaler;
  const size_t count = rows.size() / columns;
  const auto column_means = [&](std::span<const double> centers, const auto& term) {
    std::vector<long double> sums(columns);  // wide enough for the square of any double
    for (size_t row = 0; row < count; ++row) {
      for (size_t c = 0; c < columns; ++c)
        sums[c] += term(static_cast<long double>(rows[(row * columns) + c]) - centers[c]);
    }
    for (long double& sum : sums) sum /= count;
    return sums;
  };
  const auto shifts = column_means(rows, [](long double difference) { return difference; });
  for (size_t c = 0; c < columns; ++c) scaler.means.push_back(static_cast<double>(rows[c] + shifts[c]));
  for (const long double variance :
       column_means(scaler.means, [](long double difference) { return difference * difference; })) {
    const auto deviation = static_cast<double>(std::sqrt(variance));
    scaler.deviations.push_back(deviation > 0 ? deviation : 1);
  }
  return scaler;
}

template <class Real>
void Scaler::apply(const Host& host, std::span<const double> rows, size_t columns, Real* scaled,
                   const char* name, size_t first_row) const {
  require_finite(host, rows, columns, name, first_row);
  parallel_for(host, rows.size() / columns, 1 + (kLightGrain / columns), [&](size_t row) {
    const std::span<const double> values = rows.subspan(row * columns, columns);
    Real* out = scaled + (row * columns);
    if (kind == ScalingKind::standard) {
      for (size_t c = 0; c < columns; ++c) out[c] = static_cast<Real>((values[c] - means[c]) / deviations[c]);
    } else if (kind == ScalingKind::min_max) {
      const auto [low, high] = std::ranges::minmax(values);
      const double range = high > low ? high - low : 1;
      for (size_t c = 0; c < columns; ++c) out[c] = static_cast<Real>((values[c] - low) / range);
    } else {
      for (size_t c = 0; c < columns; ++c) out[c] = static_cast<Real>(values[c]);
    }
  });
  const size_t bad = first_not_finite(host, scaled, rows.size());
  if (bad == rows.size()) return;
  fail(Status::invalid_argument, name, "[", first_row + (bad / columns), "][", bad % columns, "] is ",
       rows[bad], ", which is too large for the net's precision and scaling");
}

template void Scaler::apply(const Host&, std::span<const double>, size_t, float*, const char*, size_t) const;
template void Scaler::apply(const Host&, std::span<const double>, size_t, double*, const char*, size_t) const;

}  // namespace cellsplit::mlp
