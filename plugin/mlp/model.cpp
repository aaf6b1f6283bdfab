#include "mlp/model.hpp"

#include <cstring>

#include "common/mlp_math.hpp"
#include "mlp/engine.hpp"

namespace cellsplit::mlp {
namespace {

constexpr int kScratchValues = 1 << 22;  // bounds the losses or predictions of one kernel call
constexpr double kNoLoss = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Model::Model(std::shared_ptr<Context> context, const Nets& nets, std::span<const uint64_t> seeds)
    : context_(std::move(context)),
      nets_(nets),
      members_(context_->host(), nets.count * sizeof(Member)),
      weights_(context_->host(), nets.bytes()),
      first_moments_(context_->host(), nets.bytes()),
      second_moments_(context_->host(), nets.bytes()) {
  std::ranges::transform(seeds, members_.overwrite<Member>(),
                         [](uint64_t seed) { return Member{.seed = seed, .loss = kNoLoss}; });
}

std::span<const Member> Model::members() {
  return {members_.read<Member>(), static_cast<size_t>(nets_.count)};
}
std::span<Member> Model::change_members() {
  return {members_.change<Member>(), static_cast<size_t>(nets_.count)};
}

void Model::set_rates(const Training& training) {
  const auto rate_of = [&](int k) { return training.rates != nullptr ? training.rates[k] : training.rate; };
  for (int k = 0; k < nets_.count; ++k) {
    if (std::isfinite(rate_of(k)) && rate_of(k) >= 0) continue;
    fail(Status::invalid_argument, "the learning rate of member ", k, " is ", rate_of(k),
         "; it must be finite and not negative");
  }
  for (int k = 0; k < nets_.count; ++k) {
    if (members()[k].rate != rate_of(k)) change_members()[k].rate = rate_of(k);  // else they need no upload
  }
}

void Model::clear_moments(Nets::Range range) {
  const size_t bytes = nets_.bytes_each();
  const auto clear = [&](Resident& moments) {
    std::memset(moments.change<char>() + (range.first * bytes), 0, range.count * bytes);
  };
  if (optimizer_) clear(first_moments_);
  if (optimizer_ == Optimizer::adam) clear(second_moments_);
  for (Member& member : change_members().subspan(range.first, range.count)) {
    member.beta1_power = member.beta2_power = 1;
  }
}

void Model::start_optimizer(Optimizer optimizer) {
  if (optimizer_ == optimizer) return;
  optimizer_.reset();  // in case memory runs out
  first_moments_.overwrite<char>();
  if (optimizer == Optimizer::adam) second_moments_.overwrite<char>();
  optimizer_ = optimizer;
  clear_moments(nets_.select(kAllNets));
}

void Model::train(Dataset& dataset, const Training& training, const Watch& watch, double* losses) {
  dataset.prepare(*context_, nets_, scaling ? *scaling : dataset.own_scaling());
  set_rates(training);
  start_optimizer(training.schedule.optimizer);
  if (!scaling) scaling = dataset.own_scaling();
  schedule_ = training.schedule;
  schedule_.batch = std::min(schedule_.batch, dataset.count());
  if (!training_side_) {
    training_side_ = context_->device_if_worthwhile(
        kTypicalRun * seconds_saved_in_epoch(context_->host(), nets_, dataset.count(), schedule_.batch));
  }
  Device*& side = *training_side_;
  const size_t count = nets_.count;

  const auto train_slice = [&](size_t done, int epochs) {
    run_on(*context_, nets_.precision, side, [&]<class Real>(Engine<Real>& engine) {
      const Ensemble<Real> ensemble{
          nets_.count, members_.change<Member>(side), weights_.change<Real>(side),
          first_moments_.change<Real>(side),
          optimizer_ == Optimizer::adam ? second_moments_.change<Real>(side) : nullptr};
      Resident& results = engine.results;
      results.resize(epochs * count * sizeof(double));
      engine.kernels(side).train(nets_.shape, schedule_, ensemble, dataset.samples<Real>(side), epochs,
                                 results.overwrite<double>(side));
      if (losses != nullptr) results.copy_to(losses + (done * count));
    });
    const std::span<const Member> all = members();
    if (std::ranges::any_of(all, [&](const Member& member) { return is_training(member, schedule_); }))
      return true;
    for (size_t epoch = done + epochs; losses != nullptr && std::cmp_less(epoch, training.epochs); ++epoch) {
      std::ranges::transform(all, losses + (epoch * count), &Member::loss);
    }
    return false;
  };
  in_slices(training.epochs, std::max(1, kScratchValues / nets_.count), watch, "training", train_slice);
}

void Model::evaluate(Dataset& dataset, double* losses) {
  dataset.prepare(*context_, nets_, scaling ? *scaling : dataset.own_scaling());
  Device* side = context_->device_if_worthwhile(
      seconds_saved_in_evaluation(context_->host(), nets_.shape, nets_.count, dataset.count()));
  run_on(*context_, nets_.precision, side, [&]<class Real>(Engine<Real>& engine) {
    Resident& results = engine.results;
    results.resize(nets_.count * sizeof(Real));
    engine.kernels(side).evaluate(nets_.shape, weights_.read<Real>(side), nets_.count,
                                  dataset.samples<Real>(side), results.overwrite<Real>(side));
    copy_as_doubles(results, nets_.precision, 0, nets_.count, losses);
  });
}

// Leaves out the diverged members of a range of several.
void Model::add_predictions(Nets::Range range, std::span<const double> features, size_t first_sample,
                            Device*& side, double* sums) {
  const size_t inputs = nets_.shape.inputs();
  const size_t samples = features.size() / inputs;
  const size_t values = samples * nets_.shape.outputs();
  run_on(*context_, nets_.precision, side, [&]<class Real>(Engine<Real>& engine) {
    Resident& scaled = engine.inputs;
    Resident& results = engine.results;
    scaled.resize(features.size() * sizeof(Real));
    const Scaler unscaled;
    (scaling ? scaling->features : unscaled)
        .apply(context_->host(), features, inputs, scaled.overwrite<Real>(), "features", first_sample);
    results.resize(range.count * values * sizeof(Real));
    engine.kernels(side).predict(nets_.shape, weights_.read<Real>(side) + (range.first * nets_.parameters()),
                                 static_cast<int>(range.count),
                                 {static_cast<int>(samples), scaled.read<Real>(side)},
                                 results.overwrite<Real>(side));
    const Real* outputs = results.read<Real>();
    for (size_t k = 0; k < range.count; ++k) {
      if (range.count > 1 && members()[range.first + k].diverged) continue;
      for (size_t i = 0; i < values; ++i) sums[i] += outputs[(k * values) + i];
    }
  });
}

void Model::predict(int member, const double* features, int samples, double* predictions) {
  const Nets::Range range = nets_.select(member);
  const auto voters = member == kAllNets ? std::ranges::count(members(), false, &Member::diverged) : 1;
  if (voters == 0)
    fail(Status::invalid_argument, "every member has diverged; train with a lower learning rate");
  const size_t inputs = nets_.shape.inputs();
  const size_t outputs = nets_.shape.outputs();
  const size_t total = samples;
  Device* side = context_->device_if_worthwhile(
      seconds_saved_in_evaluation(context_->host(), nets_.shape, range.count, samples));
  std::fill_n(predictions, total * outputs, 0);
  const size_t most = std::max<size_t>(1, kScratchValues / std::max(inputs, range.count * outputs));
  for (size_t first = 0; first < total; first += most) {
    add_predictions(range, {features + (first * inputs), std::min(most, total - first) * inputs}, first, side,
                    predictions + (first * outputs));
  }
  for (size_t i = 0; i < total * outputs; ++i) {
    const double mean = predictions[i] / static_cast<double>(voters);
    predictions[i] = scaling ? scaling->targets.undo(mean, i % outputs) : mean;
  }
}

void Model::set_weights(int member, const double* weights) {
  const Nets::Range range = nets_.select(member);
  const std::span<const double> given(weights, range.count * nets_.parameters());
  with_real(nets_.precision, [&]<class Real>(Real) {
    const auto bad =
        std::ranges::find_if(given, [](double weight) { return !std::isfinite(static_cast<Real>(weight)); });
    if (bad != given.end()) {
      fail(Status::invalid_argument, "weights[", bad - given.begin(), "] is ", *bad,
           "; it must be finite in the net's precision");
    }
    std::ranges::copy(given, weights_.change<Real>() + (range.first * nets_.parameters()));
  });
  clear_moments(range);
  for (Member& fresh : change_members().subspan(range.first, range.count))
    fresh = {.seed = fresh.seed, .loss = kNoLoss};
}

}  // namespace cellsplit::mlp
