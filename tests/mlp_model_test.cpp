// Scaling, prediction, weights in and out, and bad arguments.
#include <climits>

#include "mlp_testing.hpp"

using namespace cellsplit::test;

namespace {

// A net that passes its scaled inputs on, once `dataset` has given it a scaling.
Mlp identity_trained_on(const Bench& bench, const Dataset& dataset, int width) {
  Mlp mlp = make_mlp(bench, plan_of({width, width}));
  CHECK(std::isfinite(train(mlp, dataset, {.epochs = 1})[0]));
  Values weights((width + 1) * width);
  for (int i = 0; i < width; ++i) weights[(i * width) + i] = 1;
  ok(cellsplit_mlp_set_weights(mlp, 0, weights.data()));
  return mlp;
}

}  // namespace

TEST_CASE("min-max scaling works per sample, and a constant sample becomes zeros", "[mlp][sanitize]") {
  on_every_bench([](const Bench& bench) {
    const Examples examples{3, 3, {2, 4, 10, 7, 7, 7, -1, -3, -2}, {0, 0.25, 1, 0, 0, 0, 1, 0, 0.5}};
    const Dataset dataset = make_dataset(bench, examples, CELLSPLIT_SCALE_MIN_MAX);
    const Mlp mlp = identity_trained_on(bench, dataset, 3);
    CHECK(info_of(mlp).scaling == CELLSPLIT_SCALE_MIN_MAX);
    CHECK(distance(predict(mlp, examples.features), examples.targets) < 1e-6);
    CHECK(evaluate(mlp, dataset)[0] < 1e-12);
  });
}

TEST_CASE("standard scaling finds a small deviation beside a large mean", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const Examples examples{2, 2, {1e9, 5, 1e9 + 1, 5, 1e9, 5, 1e9 + 1, 5}, Values(8)};
    const Mlp mlp = identity_trained_on(bench, make_dataset(bench, examples, CELLSPLIT_SCALE_STANDARD), 2);
    const Examples others{2, 2, {1e9, 5, 1e9 + 2, 8}, {-1, 0, 3, 3}};
    CHECK(distance(predict(mlp, others.features), others.targets) < 1e-6);
    // Another data set gets the model's scaling, not its own.
    CHECK(evaluate(mlp, make_dataset(bench, others, CELLSPLIT_SCALE_STANDARD))[0] < 1e-12);
    CHECK(evaluate(mlp, make_dataset(bench, others))[0] < 1e-12);
  });
}

TEST_CASE("standardized targets are scaled back in predictions", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const Examples examples{1, 1, {-1, 1}, {1e9 - 4, 1e9 + 4}};
    cellsplit_dataset_view view = examples.view();
    view.standardize_targets = 1;
    const Dataset dataset = make_dataset(bench, view);
    const Mlp mlp = identity_trained_on(bench, dataset, 1);
    CHECK(distance(predict(mlp, {-1, 0.5}), Values{1e9 - 4, 1e9 + 2}) < 1e-4);
    CHECK(evaluate(mlp, dataset)[0] < 1e-12);
  });
}

TEST_CASE("an ensemble predicts the mean of its members", "[mlp][sanitize]") {
  on_every_bench([](const Bench& bench) {
    for (const cellsplit_loss loss : {CELLSPLIT_SQUARED_ERROR, CELLSPLIT_CROSS_ENTROPY}) {
      constexpr int kMembers = 5;
      const NetPlan plan = plan_of({3, 7, 4}, CELLSPLIT_SIGMOID, loss);
      const Mlp mlp = make_mlp(bench, plan, kMembers);
      const Values all = random_values(kMembers * plan.parameters(), 3);
      ok(cellsplit_mlp_set_weights(mlp, CELLSPLIT_ENSEMBLE, all.data()));
      CHECK(same(weights_of(mlp), all));

      const Values features = random_values(3 * 301, 4);
      Values mean(4 * 301);
      for (int k = 0; k < kMembers; ++k) {
        const Values expected = plain_predictions(plan, weights_of(mlp, k), features);
        CHECK(relative_error(predict(mlp, features, k), expected) < bench.tolerance(1e-5, 1e-13));
        for (size_t i = 0; i < mean.size(); ++i) mean[i] += expected[i] / kMembers;
      }
      CHECK(relative_error(predict(mlp, features), mean) < bench.tolerance(1e-5, 1e-13));
      CHECK(predict(mlp, {}).empty());
    }
  });
}

TEST_CASE("huge sums saturate activations and the softmax without overflow", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const Examples examples{1, 2, {-1, 1}, {1, 0, 1, 0}};
    const Values weights = {1e4, -1e4, 0, 0, 2000, 0, 0, 2000, 0, 0};
    for (const auto& [activation, loss] :
         {std::pair(CELLSPLIT_SIGMOID, 1000), std::pair(CELLSPLIT_TANH, 2000)}) {
      const Mlp mlp = make_mlp(bench, plan_of({1, 2, 2}, activation, CELLSPLIT_CROSS_ENTROPY));
      ok(cellsplit_mlp_set_weights(mlp, 0, weights.data()));
      CHECK(distance(predict(mlp, examples.features), Values{0, 1, 1, 0}) < 1e-12);
      const Values losses =
          train(mlp, make_dataset(bench, examples),
                {.epochs = 1, .batch = 1, .optimizer = CELLSPLIT_SGD, .learning_rate = 1e-9});
      CHECK(std::abs(losses[0] - loss) < 0.01);
    }
  });
}

TEST_CASE("nets and data sets outlive their context", "[mlp][sanitize]") {
  on_every_backend([](const Backend& backend) {
    Bench bench{backend, backend.context(), CELLSPLIT_FLOAT};
    const Dataset dataset = make_dataset(bench, xor_examples());
    const Mlp mlp = make_mlp(bench, plan_of({2, 4, 1}));
    bench.context.reset();
    ok(cellsplit_mlp_train(mlp, dataset, nullptr, nullptr, nullptr));
    CHECK(members_of(mlp)[0].epochs == 100);
  });
}

TEST_CASE("bad nets and data sets are refused", "[mlp]") {
  const Bench bench{{}, make_context(CELLSPLIT_CPU, 1), CELLSPLIT_FLOAT};
  const auto refuses_net = [&](const NetPlan& plan, int members = 1) {
    const cellsplit_mlp_options options = options_of(bench, plan, members);
    Mlp mlp;
    const cellsplit_status status = cellsplit_mlp_init(mlp.out(), bench.context, &options);
    return (status == CELLSPLIT_INVALID_ARGUMENT || status == CELLSPLIT_LIMIT_EXCEEDED) &&
           mlp.get() == nullptr;
  };
  CHECK(refuses_net({{2}, {}}));
  CHECK(refuses_net(plan_of({2, 0, 1})));
  CHECK(refuses_net(plan_of({2, 3, 1}), -1));
  CHECK(refuses_net(plan_of({2, 3, 1}, 9)));
  CHECK(refuses_net(plan_of({2, 3, 1}, CELLSPLIT_TANH, 9)));
  CHECK(refuses_net({{2, 2}, {CELLSPLIT_SIGMOID}, CELLSPLIT_CROSS_ENTROPY}));
  CHECK(refuses_net(plan_of(std::vector(CELLSPLIT_MAX_LAYERS + 2, 1))));
  CHECK(refuses_net(plan_of({INT_MAX, INT_MAX, INT_MAX})));

  const Examples good = xor_examples();
  const Values with_nan = {0, 0, 0, NAN, 1, 0, 1, 1};
  const int classes[] = {0, 1, 0, 0};
  const std::function<void(cellsplit_dataset_view&)> faults[] = {
      [](auto& view) { view.samples = 0; }, [](auto& view) { view.inputs = -1; }, [](auto& view) {
    view.features = nullptr;
  }, [](auto& view) { view.targets = nullptr; }, [](auto& view) { view.scaling = 9; }, [&](auto& view) {
    view.features = with_nan.data();
  }, [&](auto& view) { view.targets = with_nan.data(); }, [&](auto& view) {
    view.targets = nullptr;
    view.classes = classes;
  }};
  for (const auto& fault : faults) {
    CAPTURE(&fault - faults);
    cellsplit_dataset_view view = good.view();
    fault(view);
    Dataset dataset;
    check_failure(cellsplit_dataset_init(dataset.out(), bench.context, &view), CELLSPLIT_INVALID_ARGUMENT);
  }
}

TEST_CASE("bad calls on a net are refused and leave it as it was", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const Dataset dataset = make_dataset(bench, xor_examples());
    const Mlp mlp = make_mlp(bench, plan_of({2, 3, 1}), 2);
    const Values before = weights_of(mlp);
    const double rates[] = {0.1, -0.1};
    for (const cellsplit_train_options& bad :
         std::vector<cellsplit_train_options>{{.epochs = -1},
                                              {.batch = -1},
                                              {.optimizer = 9},
                                              {.learning_rate = NAN},
                                              {.learning_rates = rates},
                                              {.optimizer = CELLSPLIT_SGD, .momentum = 1},
                                              {.target_loss = NAN}}) {
      const cellsplit_train_options options = sized(bad);
      check_failure(cellsplit_mlp_train(mlp, dataset, &options, nullptr, nullptr),
                    CELLSPLIT_INVALID_ARGUMENT);
    }
    const Dataset wider = make_dataset(bench, random_examples(plan_of({3, 1}), 4));
    Values room(before.size());
    for (const cellsplit_status status :
         {cellsplit_mlp_train(mlp, wider, nullptr, nullptr, nullptr),
          cellsplit_mlp_train(mlp, nullptr, nullptr, nullptr, nullptr),
          cellsplit_mlp_train(nullptr, dataset, nullptr, nullptr, nullptr),
          cellsplit_mlp_evaluate(mlp, wider, room.data()), cellsplit_mlp_evaluate(mlp, dataset, nullptr),
          cellsplit_mlp_predict(mlp, 2, before.data(), 1, room.data()),
          cellsplit_mlp_predict(mlp, 0, before.data(), -1, room.data()),
          cellsplit_mlp_predict(mlp, 0, nullptr, 1, room.data()),
          cellsplit_mlp_get_weights(mlp, -2, room.data()), cellsplit_mlp_set_weights(mlp, 0, nullptr),
          cellsplit_mlp_set_metadata(mlp, "cellsplit.loss", "x")}) {
      CHECK(status == CELLSPLIT_INVALID_ARGUMENT);
    }
    CHECK(same(weights_of(mlp), before));
  });
}
