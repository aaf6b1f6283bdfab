#include "mlp/dataset.hpp"

#include <cmath>
#include <numeric>

#include "cpu/parallel.hpp"

namespace cellsplit::mlp {
namespace {

constexpr int kMaxSamples = 1 << 30;

HostArray<double> copy_rows(Context& context, const double* rows, size_t count, size_t columns,
                            const char* name) {
  context.require_array(rows, count * columns, Memory::host, name);
  require_finite(context.host(), {rows, count * columns}, columns, name);
  HostArray<double> copy(context.host(), count * columns);
  parallel_copy(context.host(), copy.data(), rows, copy.size() * sizeof(double));
  return copy;
}

}  // namespace

Dataset::Dataset(std::shared_ptr<Context> context, const DatasetView& view)
    : context_(std::move(context)),
      count_(in_range(view.samples, 1, kMaxSamples, "the number of samples")),
      inputs_(in_range(view.inputs, 1, kMaxWidth, "the number of inputs")),
      outputs_(in_range(view.outputs, 1, kMaxWidth, "the number of outputs")),
      scaled_features_(context_->host()),
      scaled_targets_(context_->host()) {
  if (count_ * std::max(inputs_, outputs_) > kMaxValues) {
    fail(Status::limit_exceeded, "a data set may have at most ", kMaxValues,
         " features, and as many targets");
  }
  features_ = copy_rows(*context_, view.features, count_, inputs_, "features");
  copy_targets(view);
  first_without_distribution_ = parallel_find(context_->host(), count_, 1 + (kLightGrain / outputs_),
                                              [&](size_t sample) { return !is_distribution(sample); });
  own_scaling_ = {
      Scaler::fit(view.scaling, features_, inputs_),
      Scaler::fit(view.standardize_targets ? ScalingKind::standard : ScalingKind::none, targets_, outputs_)};
}

void Dataset::copy_targets(const DatasetView& view) {
  if ((view.targets == nullptr) == (view.classes == nullptr)) {
    fail(Status::invalid_argument, "a data set needs either targets or classes");
  }
  if (view.targets != nullptr) {
    targets_ = copy_rows(*context_, view.targets, count_, outputs_, "targets");
    return;
  }
  context_->require_array(view.classes, count_, Memory::host, "classes");
  targets_.reset(context_->host(), count_ * outputs_);
  std::ranges::fill(targets_, 0);
  for (int sample = 0; sample < count_; ++sample) {
    const int given = view.classes[sample];
    if (given < 0 || given >= view.outputs) {
      fail(Status::invalid_argument, "classes[", sample, "] is ", given, "; it must be 0 to ", outputs_ - 1);
    }
    targets_[(sample * outputs_) + given] = 1;
  }
}

bool Dataset::is_distribution(size_t sample) const {
  constexpr double kTolerance = 1e-5;
  const std::span<const double> row(&targets_[sample * outputs_], outputs_);
  return std::ranges::min(row) >= 0 &&
         std::abs(std::accumulate(row.begin(), row.end(), 0.0) - 1) < kTolerance;
}

void Dataset::prepare(const Context& context, const Nets& nets, const Scaling& scaling) {
  const NetShape& shape = nets.shape;
  if (&context != context_.get()) fail(Status::invalid_argument, "the data set belongs to another context");
  if (std::cmp_not_equal(shape.inputs(), inputs_) || std::cmp_not_equal(shape.outputs(), outputs_)) {
    fail(Status::invalid_argument, "the net has ", shape.inputs(), " inputs and ", shape.outputs(),
         " outputs, but the data set has ", inputs_, " and ", outputs_);
  }
  if (shape.loss == Loss::cross_entropy && scaling.targets.kind != ScalingKind::none) {
    fail(Status::invalid_argument, "cross-entropy cannot learn standardized targets");
  }
  if (shape.loss == Loss::cross_entropy && std::cmp_less(first_without_distribution_, count_)) {
    fail(Status::invalid_argument,
         "cross-entropy needs probabilities that sum to 1, which the targets of sample ",
         first_without_distribution_, " are not");
  }
  if (prepared_precision_ == nets.precision && prepared_scaling_ == scaling) return;

  prepared_precision_.reset();
  with_real(nets.precision, [&]<class Real>(Real) {
    scaled_features_.resize(features_.size() * sizeof(Real));
    scaled_targets_.resize(targets_.size() * sizeof(Real));
    scaling.features.apply(context_->host(), features_, inputs_, scaled_features_.overwrite<Real>(),
                           "features");
    scaling.targets.apply(context_->host(), targets_, outputs_, scaled_targets_.overwrite<Real>(), "targets");
  });
  prepared_scaling_ = scaling;
  prepared_precision_ = nets.precision;
}

}  // namespace cellsplit::mlp
