#pragma once

#include <optional>

#include "context.hpp"
#include "mlp/net.hpp"
#include "mlp/scaling.hpp"

namespace cellsplit::mlp {

// See cellsplit_dataset_view.
struct DatasetView {
  int samples;
  int inputs;
  int outputs;
  const double* features;
  const double* targets;
  const int* classes;
  ScalingKind scaling;
  bool standardize_targets;
};

// The caller's samples, and the copy that was last scaled for a net.
class Dataset {
 public:
  Dataset(std::shared_ptr<Context> context, const DatasetView& view);

  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }
  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const Scaling& own_scaling() const { return own_scaling_; }

  // Fails unless the nets can learn these samples. Scales them, unless the last call did so alike.
  void prepare(const Context& context, const Nets& nets, const Scaling& scaling);

  // Follows prepare().
  template <class Real>
  Samples<Real> samples(Device* side) {
    return {count_, scaled_features_.read<Real>(side), scaled_targets_.read<Real>(side)};
  }

 private:
  void copy_targets(const DatasetView& view);
  [[nodiscard]] bool is_distribution(size_t sample) const;

  std::shared_ptr<Context> context_;
  int count_;
  size_t inputs_;
  size_t outputs_;
  HostArray<double> features_;
  HostArray<double> targets_;
  size_t first_without_distribution_ = 0;
  Scaling own_scaling_;

  std::optional<Precision> prepared_precision_;
  Scaling prepared_scaling_;
  Resident scaled_features_;
  Resident scaled_targets_;
};

}  // namespace cellsplit::mlp
