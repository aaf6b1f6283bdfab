#pragma once

#include <optional>

#include "mlp/dataset.hpp"
#include "mlp/safetensors.hpp"
#include "watch.hpp"

namespace cellsplit::mlp {

struct Training {
  Schedule schedule;
  int epochs = 0;
  double rate = 0;
  const double* rates = nullptr;  // one for each member, in place of `rate`
};

// An ensemble of nets with all that training and prediction need.
class Model {
 public:
  // The weights are undefined until they are drawn or set.
  Model(std::shared_ptr<Context> context, const Nets& nets, std::span<const uint64_t> seeds);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const Nets& nets() const { return nets_; }
  [[nodiscard]] Resident& weights() { return weights_; }
  [[nodiscard]] std::span<const Member> members();
  [[nodiscard]] std::span<Member> change_members();
  [[nodiscard]] double target_loss() const { return schedule_.target_loss; }

  void train(Dataset& dataset, const Training& training, const Watch& watch, double* losses);
  void evaluate(Dataset& dataset, double* losses);
  void predict(int member, const double* features, int samples, double* predictions);
  void set_weights(int member, const double* weights);

  std::optional<Scaling> scaling;  // from the first training on
  Metadata metadata;

 private:
  void set_rates(const Training& training);
  void start_optimizer(Optimizer optimizer);
  void clear_moments(Nets::Range range);
  void add_predictions(Nets::Range range, std::span<const double> features, size_t first_sample,
                       Device*& side, double* sums);

  std::shared_ptr<Context> context_;
  Nets nets_;
  Resident members_;
  Resident weights_;
  Resident first_moments_;
  Resident second_moments_;
  Schedule schedule_;                   // of the last training
  std::optional<Optimizer> optimizer_;  // whose moments these are
  std::optional<Device*> training_side_;
};

}  // namespace cellsplit::mlp
