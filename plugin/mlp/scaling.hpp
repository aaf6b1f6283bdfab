#pragma once

#include <span>
#include <vector>

#include "common/host.hpp"

namespace cellsplit::mlp {

// The values are those of the C ABI.
enum class ScalingKind { none, min_max, standard };

// How the rows of one matrix are scaled.
struct Scaler {
  ScalingKind kind = ScalingKind::none;
  std::vector<double> means;  // these two have an entry for each column, if the kind is standard
  std::vector<double> deviations;

  static Scaler fit(ScalingKind kind, std::span<const double> rows, size_t columns);

  // Fails on a value that is not finite, before or after. `name` and `first_row` are for that message.
  template <class Real>
  void apply(const Host& host, std::span<const double> rows, size_t columns, Real* scaled, const char* name,
             size_t first_row = 0) const;

  [[nodiscard]] double undo(double value, size_t column) const {
    return kind == ScalingKind::standard ? (value * deviations[column]) + means[column] : value;
  }

  bool operator==(const Scaler&) const = default;
};

struct Scaling {
  Scaler features;
  Scaler targets;

  bool operator==(const Scaling&) const = default;
};

void require_finite(const Host& host, std::span<const double> rows, size_t columns, const char* name,
                    size_t first_row = 0);

}  // namespace cellsplit::mlp
