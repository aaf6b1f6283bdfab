// Nets and data sets in tests.
#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "reference/plain_net.hpp"
#include "testing.hpp"

namespace cellsplit::test {

using Dataset = Handle<cellsplit_dataset, cellsplit_dataset_free>;
using Mlp = Handle<cellsplit_mlp, cellsplit_mlp_free>;
using Values = std::vector<double>;

// A context, and the precision of the nets that a test makes in it.
struct Bench {
  Backend backend;
  Context context;
  cellsplit_precision precision;

  [[nodiscard]] double tolerance(double for_float, double for_double) const {
    return precision == CELLSPLIT_FLOAT ? for_float : for_double;
  }
};

inline void on_every_bench(const std::function<void(const Bench&)>& body) {
  on_every_backend([&](const Backend& backend) {
    Bench bench{backend, backend.context(), CELLSPLIT_FLOAT};
    for (const cellsplit_precision precision : {CELLSPLIT_FLOAT, CELLSPLIT_DOUBLE}) {
      INFO((precision == CELLSPLIT_FLOAT ? "float" : "double"));
      bench.precision = precision;
      body(bench);
    }
  });
}

// With a linear last layer.
inline NetPlan plan_of(std::vector<int> widths, cellsplit_activation hidden = CELLSPLIT_TANH,
                       cellsplit_loss loss = CELLSPLIT_SQUARED_ERROR) {
  std::vector<cellsplit_activation> activations(widths.size() - 1, hidden);
  activations.back() = CELLSPLIT_LINEAR;
  return {std::move(widths), std::move(activations), loss};
}

inline std::string text_of(const NetPlan& plan) {
  constexpr const char* kActivations[] = {" linear ", " sigmoid ", " tanh ", " relu "};
  std::string text = std::to_string(plan.widths[0]);
  for (int l = 0; l < plan.layers(); ++l)
    text += kActivations[plan.activations[l]] + std::to_string(plan.widths[l + 1]);
  return text + (plan.biases ? "" : ", no biases") +
         (plan.loss == CELLSPLIT_CROSS_ENTROPY ? ", cross-entropy" : "");
}

struct Examples {
  int inputs = 0, outputs = 0;
  Values features, targets;

  [[nodiscard]] int count() const { return static_cast<int>(features.size()) / inputs; }
  [[nodiscard]] cellsplit_dataset_view view() const {
    return sized<cellsplit_dataset_view>({.samples = count(),
                                          .inputs = inputs,
                                          .outputs = outputs,
                                          .features = features.data(),
                                          .targets = targets.data()});
  }
};

inline Examples xor_examples() { return {2, 1, {0, 0, 0, 1, 1, 0, 1, 1}, {0, 1, 1, 0}}; }

// Floats hold these exactly.
inline Values random_values(size_t count, uint64_t seed) {
  Random random(seed);
  Values values(count);
  for (double& value : values) value = (random.below(1 << 20) * 0x1p-19) - 1;
  return values;
}

inline Examples random_examples(const NetPlan& plan, int count, uint64_t seed = 1) {
  const int outputs = plan.widths.back();
  Examples examples{plan.widths[0], outputs, random_values(count * plan.widths[0], seed),
                    random_values(count * outputs, ~seed)};
  for (int s = 0; s < count && plan.loss == CELLSPLIT_CROSS_ENTROPY; ++s) {
    const std::span row = std::span(examples.targets).subspan(s * outputs, outputs);
    double& largest = *std::ranges::max_element(row);
    std::ranges::fill(row, 0);
    largest = 1;
  }
  return examples;
}

inline Dataset make_dataset(const Bench& bench, const cellsplit_dataset_view& view) {
  Dataset dataset;
  ok(cellsplit_dataset_init(dataset.out(), bench.context, &view));
  return dataset;
}

inline Dataset make_dataset(const Bench& bench, const Examples& examples,
                            cellsplit_scaling scaling = CELLSPLIT_SCALE_NONE) {
  cellsplit_dataset_view view = examples.view();
  view.scaling = scaling;
  return make_dataset(bench, view);
}

inline cellsplit_mlp_options options_of(const Bench& bench, const NetPlan& plan, int members = 1,
                                        uint64_t seed = 1) {
  return sized<cellsplit_mlp_options>({.layers = plan.layers(),
                                       .widths = plan.widths.data(),
                                       .activations = plan.activations.data(),
                                       .no_biases = plan.biases ? 0 : 1,
                                       .loss = plan.loss,
                                       .precision = bench.precision,
                                       .members = members,
                                       .seed = seed});
}

inline Mlp make_mlp(const Bench& bench, const NetPlan& plan, int members = 1, uint64_t seed = 1) {
  const cellsplit_mlp_options options = options_of(bench, plan, members, seed);
  Mlp mlp;
  ok(cellsplit_mlp_init(mlp.out(), bench.context, &options));
  return mlp;
}

inline cellsplit_mlp_info info_of(const Mlp& mlp) {
  auto info = sized<cellsplit_mlp_info>();
  ok(cellsplit_mlp_describe(mlp, &info));
  return info;
}

inline std::vector<cellsplit_member> members_of(const Mlp& mlp) {
  std::vector<cellsplit_member> members(info_of(mlp).members);
  ok(cellsplit_mlp_members(mlp, members.data()));
  return members;
}

inline Values weights_of(const Mlp& mlp, int member = CELLSPLIT_ENSEMBLE) {
  const cellsplit_mlp_info info = info_of(mlp);
  Values weights(info.parameters * (member == CELLSPLIT_ENSEMBLE ? info.members : 1));
  ok(cellsplit_mlp_get_weights(mlp, member, weights.data()));
  return weights;
}

// Returns the losses, [epochs][members].
inline Values train(const Mlp& mlp, const Dataset& dataset, cellsplit_train_options options,
                    cellsplit_train_stats* stats = nullptr) {
  options.size = sizeof options;
  Values losses(options.epochs * info_of(mlp).members);
  ok(cellsplit_mlp_train(mlp, dataset, &options, losses.data(), stats));
  return losses;
}

inline Values evaluate(const Mlp& mlp, const Dataset& dataset) {
  Values losses(info_of(mlp).members);
  ok(cellsplit_mlp_evaluate(mlp, dataset, losses.data()));
  return losses;
}

inline Values predict(const Mlp& mlp, const Values& features, int member = CELLSPLIT_ENSEMBLE) {
  const cellsplit_mlp_info info = info_of(mlp);
  const int samples = static_cast<int>(features.size()) / info.inputs;
  Values predictions(samples * info.outputs);
  ok(cellsplit_mlp_predict(mlp, member, features.data(), samples, predictions.data()));
  return predictions;
}

inline Values plain_predictions(const NetPlan& plan, const Values& weights, const Values& features) {
  PlainNet<double> net(plan, weights);
  Values predictions;
  for (size_t at = 0; at < features.size(); at += plan.widths[0]) {
    const Values& row = net.predict(&features[at]);
    predictions.insert(predictions.end(), row.begin(), row.end());
  }
  return predictions;
}

// NaN if either holds one, so that it fails every bound.
inline double distance(std::span<const double> a, std::span<const double> b) {
  if (a.size() != b.size()) throw std::runtime_error("the sizes differ");
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

inline double relative_error(std::span<const double> found, std::span<const double> expected) {
  const double error = distance(found, expected);
  return error == 0 ? 0 : error / distance(expected, Values(expected.size()));
}

// Spares Catch2 printing thousands of values.
inline bool same(const Values& a, const Values& b) { return a == b; }

inline int cancel_at_once(void* /*user*/, const char* /*stage*/, double /*fraction*/) { return 1; }

}  // namespace cellsplit::test
