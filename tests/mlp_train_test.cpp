// Training against finite differences and the plain trainer, on shapes that reach each path of each back end.
#include "mlp_testing.hpp"

using namespace cellsplit::test;

namespace {

constexpr PlainSchedule kPerSample = {CELLSPLIT_SGD, 1, 0.01, 0.5};
constexpr PlainSchedule kPerSampleAdam = {CELLSPLIT_ADAM, 1, 0.002};
constexpr PlainSchedule kMinibatch = {CELLSPLIT_SGD, 8, 0.02, 0.9};
constexpr PlainSchedule kAdam = {CELLSPLIT_ADAM, 5, 0.002};

cellsplit_train_options options_for(const PlainSchedule& schedule, int epochs, bool in_order = true) {
  return {.epochs = epochs,
          .batch = schedule.batch,
          .optimizer = schedule.optimizer,
          .learning_rate = schedule.rate,
          .momentum = schedule.momentum,
          .in_order = in_order ? 1 : 0};
}

std::string text_of(const NetPlan& plan, const PlainSchedule& schedule) {
  return text_of(plan) + (schedule.optimizer == CELLSPLIT_ADAM ? ", Adam" : ", SGD") + ", batch " +
         std::to_string(schedule.batch);
}

NetPlan all_sigmoid(std::vector<int> widths, bool biases = true) {
  const size_t layers = widths.size() - 1;
  return {std::move(widths), std::vector<cellsplit_activation>(layers, CELLSPLIT_SIGMOID),
          CELLSPLIT_SQUARED_ERROR, biases};
}

// A step of plain SGD at rate 1 over all samples subtracts the gradient itself.
void check_gradient(const Bench& bench, const NetPlan& plan, int samples) {
  INFO(text_of(plan) << ", " << samples << " samples");
  constexpr double kStep = 1e-6;
  const Examples examples = random_examples(plan, samples);
  const Values start = random_values(plan.parameters(), 7);
  const Mlp mlp = make_mlp(bench, plan);
  ok(cellsplit_mlp_set_weights(mlp, 0, start.data()));
  train(mlp, make_dataset(bench, examples), options_for({CELLSPLIT_SGD, samples, 1}, 1));
  const Values stepped = weights_of(mlp);

  PlainNet<double> plain(plan, start);
  const auto loss_with = [&](size_t p, double change) {
    plain.weights[p] = start[p] + change;
    const double loss = plain.mean_loss(examples.features, examples.targets);
    plain.weights[p] = start[p];
    return loss;
  };
  for (int layer = 0; layer < plan.layers(); ++layer) {
    Values found, expected;
    for (size_t p = plan.offset(layer); p < plan.offset(layer + 1); ++p) {
      found.push_back(start[p] - stepped[p]);
      expected.push_back((loss_with(p, kStep) - loss_with(p, -kStep)) / (2 * kStep));
    }
    CAPTURE(layer);
    CHECK(relative_error(found, expected) < bench.tolerance(1e-3, 1e-6));
  }
}

void check_against_plain(const Bench& bench, const NetPlan& plan, const PlainSchedule& schedule, int samples,
                         int members = 2) {
  INFO(text_of(plan, schedule) << ", " << samples << " samples, " << members << " members");
  constexpr int kEpochs = 2;
  const Examples examples = random_examples(plan, samples);
  const Dataset dataset = make_dataset(bench, examples);
  const Mlp mlp = make_mlp(bench, plan, members);
  const int last = members - 1;
  const Values start = weights_of(mlp, last);
  const Values losses = train(mlp, dataset, options_for(schedule, kEpochs));
  if (bench.backend.is_cuda()) CHECK(counters_of(bench.context).last_backend == CELLSPLIT_CUDA);

  const double tolerance = bench.tolerance(2e-4, 1e-10);
  PlainNet<double> plain(plan, start);
  for (int epoch = 0; epoch < kEpochs; ++epoch) {
    const double expected = plain.train_epoch(examples.features, examples.targets, schedule);
    CHECK(std::abs(losses[(epoch * members) + last] - expected) < tolerance * expected);
  }
  const Values weights = weights_of(mlp, last);
  CHECK(distance(weights, plain.weights) < 10 * tolerance * distance(start, plain.weights));

  plain.weights = weights;
  const double loss = plain.mean_loss(examples.features, examples.targets);
  CHECK(std::abs(evaluate(mlp, dataset)[last] - loss) < tolerance * loss);
  CHECK(relative_error(predict(mlp, examples.features, last),
                       plain_predictions(plan, weights, examples.features)) < tolerance);
}

// One case for each way to train.
std::vector<std::pair<NetPlan, PlainSchedule>> each_path() {
  return {{all_sigmoid({16, 64, 1}), kPerSample},
          {plan_of({3, 9, 2}), kPerSampleAdam},
          {plan_of({6, 11, 7, 3}, CELLSPLIT_RELU, CELLSPLIT_CROSS_ENTROPY), kAdam},
          {plan_of({6, 11, 7, 3}), kMinibatch},
          {plan_of({260, 250, 4}), kMinibatch}};
}

}  // namespace

TEST_CASE("gradients agree with finite differences in every layer", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const cellsplit_activation activation :
         {CELLSPLIT_LINEAR, CELLSPLIT_SIGMOID, CELLSPLIT_TANH, CELLSPLIT_RELU}) {
      for (const cellsplit_loss loss : {CELLSPLIT_SQUARED_ERROR, CELLSPLIT_CROSS_ENTROPY}) {
        for (const std::vector<int>& widths : {std::vector{4, 9, 6}, std::vector{3, 8, 7, 9, 6}}) {
          NetPlan plan = plan_of(widths, activation, loss);
          if (loss == CELLSPLIT_SQUARED_ERROR) plan.activations.back() = activation;
          check_gradient(bench, plan, 1);
          check_gradient(bench, plan, 7);
          plan.biases = false;
          check_gradient(bench, plan, 3);
        }
      }
    }
  });
}

TEST_CASE("small nets train as the plain trainer does", "[mlp][sanitize]") {
  on_every_bench([](const Bench& bench) {
    const NetPlan mixed = {{5, 7, 4, 3}, {CELLSPLIT_RELU, CELLSPLIT_SIGMOID, CELLSPLIT_TANH}};
    for (const PlainSchedule& schedule : {kPerSample, kPerSampleAdam, kMinibatch, kAdam}) {
      check_against_plain(bench, all_sigmoid({16, 64, 1}), schedule, 11);
      check_against_plain(bench, plan_of({3, 2}), schedule, 11);
      check_against_plain(bench, mixed, schedule, 11);
      check_against_plain(bench, plan_of({4, 33, 3}, CELLSPLIT_TANH, CELLSPLIT_CROSS_ENTROPY), schedule, 11);
    }
  });
}

TEST_CASE("nets of one hidden layer train per sample as the plain trainer does", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const std::vector<int>& widths : std::vector<std::vector<int>>{
             {1, 1, 1}, {2, 8, 1}, {16, 64, 1}, {17, 65, 2}, {8, 31, 4}, {32, 128, 1}, {64, 128, 10}}) {
      check_against_plain(bench, all_sigmoid(widths), kPerSample, 37);
      check_against_plain(bench, all_sigmoid(widths, false), {CELLSPLIT_SGD, 1, 0.1}, 5);
    }
    check_against_plain(bench, all_sigmoid({2, 8, 1}), kPerSample, 5, 1100);
    check_against_plain(bench, all_sigmoid({16, 64, 1}), kPerSample, 3, 601);
    check_against_plain(bench, all_sigmoid({16, 8, 1}), kPerSample, 2100, 1);
  });
}

TEST_CASE("deep and large nets train as the plain trainer does", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const PlainSchedule& schedule : {kPerSample, kMinibatch, kAdam}) {
      check_against_plain(bench, plan_of({30, 50, 20, 3}), schedule, 21);
      check_against_plain(bench, plan_of({270, 250, 9, 5}, CELLSPLIT_TANH, CELLSPLIT_CROSS_ENTROPY), schedule,
                          9);
    }
    check_against_plain(bench, plan_of(std::vector(CELLSPLIT_MAX_LAYERS + 1, 3)), kMinibatch, 9);
    check_against_plain(bench, plan_of({5, 12, 6, 2}), {CELLSPLIT_ADAM, 300, 0.01}, 701);
    check_against_plain(bench, plan_of({5, 12, 2}), {CELLSPLIT_SGD, 1000, 0.1}, 20);
    check_against_plain(bench, plan_of({3, 1100, 2}), kAdam, 9, 1);
  });
}

TEST_CASE("a small device trains the same nets", "[mlp][sanitize]") {
  on_every_bench([](const Bench& bench) {
    bench.backend.retune(bench.context, {.max_blocks = 2, .shared_memory_limit = 32768});
    for (const PlainSchedule& schedule : {kPerSample, kAdam}) {
      check_against_plain(bench, plan_of({64, 128, 10}, CELLSPLIT_TANH, CELLSPLIT_CROSS_ENTROPY), schedule,
                          7);
      check_against_plain(bench, plan_of({4, 6, 5, 2}), schedule, 7, 19);
    }
  });
}

TEST_CASE("nets of random shapes train as the plain trainer does", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (int seed = 0; seed < 30; ++seed) {
      Random random(seed);
      NetPlan plan{.widths = {1 + random.below(20)}, .loss = random.below(2), .biases = random.chance(0.7)};
      for (int layers = 1 + random.below(4); layers > 0; --layers) {
        plan.widths.push_back(2 + random.below(layers == 1 ? 6 : 40));
        const bool must_be_linear = layers == 1 && plan.loss == CELLSPLIT_CROSS_ENTROPY;
        plan.activations.push_back(must_be_linear ? CELLSPLIT_LINEAR : random.below(4));
      }
      PlainSchedule schedule = random.chance(0.5) ? kPerSample : kPerSampleAdam;
      if (random.chance(0.6)) schedule.batch += random.below(40);
      const int samples = 5 + random.below(50);
      check_against_plain(bench, plan, schedule, samples, 1 + random.below(5));
    }
  });
}

TEST_CASE("training in two calls equals training in one", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const auto& [plan, schedule] : each_path()) {
      INFO(text_of(plan, schedule));
      const Dataset dataset = make_dataset(bench, random_examples(plan, 11));
      const Mlp whole = make_mlp(bench, plan, 2);
      const Mlp split = make_mlp(bench, plan, 2);
      const Values expected = train(whole, dataset, options_for(schedule, 3, false));
      Values losses = train(split, dataset, options_for(schedule, 1, false));
      evaluate(split, dataset);
      for (const double loss : train(split, dataset, options_for(schedule, 2, false))) losses.push_back(loss);
      CHECK(losses == expected);
      CHECK(same(weights_of(split), weights_of(whole)));
      CHECK(members_of(split)[1].epochs == 3);
    }
  });
}

TEST_CASE("a member equals the same net trained alone with its seed and rate", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const auto& [plan, schedule] : each_path()) {
      INFO(text_of(plan, schedule));
      const Dataset dataset = make_dataset(bench, random_examples(plan, 11));
      const std::vector<uint64_t> seeds = {5, ~uint64_t{0}, 12};
      const Values rates = {0.001, 0.002, 0.004};
      cellsplit_mlp_options net = options_of(bench, plan, 3);
      net.seeds = seeds.data();
      Mlp ensemble;
      ok(cellsplit_mlp_init(ensemble.out(), bench.context, &net));
      CHECK(distance(weights_of(ensemble, 0), weights_of(ensemble, 1)) > 0.1);
      cellsplit_train_options options = options_for(schedule, 2, false);
      options.learning_rate = 0;
      options.learning_rates = rates.data();
      const Values losses = train(ensemble, dataset, options);
      options.learning_rates = nullptr;
      for (int k = 1; k < 3; ++k) {
        const Mlp alone = make_mlp(bench, plan, 1, seeds[k]);
        options.learning_rate = rates[k];
        CHECK(train(alone, dataset, options)[1] == losses[3 + k]);
        CHECK(same(weights_of(alone), weights_of(ensemble, k)));
        CHECK(members_of(ensemble)[k].seed == seeds[k]);
      }
    }
  });
}

TEST_CASE("shuffling visits each sample once, in the same order on every back end", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const Bench serial{{}, make_context(CELLSPLIT_CPU, 1), bench.precision};
    for (auto [plan, schedule] : each_path()) {
      INFO(text_of(plan, schedule));
      const Examples examples = random_examples(plan, 19);
      const auto trained = [&plan = plan, &schedule = schedule, &examples](const Bench& on, bool in_order) {
        const Mlp mlp = make_mlp(on, plan);
        train(mlp, make_dataset(on, examples), options_for(schedule, 2, in_order));
        return weights_of(mlp);
      };
      const Values shuffled = trained(bench, false);
      CHECK(distance(shuffled, trained(serial, false)) < 0.02 * distance(shuffled, trained(bench, true)));

      // Steps too small to change a weight leave the loss of the whole set.
      schedule.rate = 1e-30;
      const Dataset dataset = make_dataset(bench, examples);
      const Mlp mlp = make_mlp(bench, plan);
      const Values losses = train(mlp, dataset, options_for(schedule, 2, false));
      CHECK(relative_error(losses, Values(2, evaluate(mlp, dataset)[0])) < bench.tolerance(1e-5, 1e-12));
    }
  });
}

TEST_CASE("each optimizer learns XOR", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const Examples examples = xor_examples();
    const Dataset dataset = make_dataset(bench, examples);
    for (const PlainSchedule& schedule :
         {PlainSchedule{CELLSPLIT_SGD, 1, 0.05, 0.5}, PlainSchedule{CELLSPLIT_SGD, 4, 0.1, 0.9},
          PlainSchedule{CELLSPLIT_ADAM, 4, 0.03}}) {
      const Mlp mlp = make_mlp(bench, plan_of({2, 8, 1}), 4);
      train(mlp, dataset, options_for(schedule, 600, false));
      CHECK(distance(predict(mlp, examples.features), examples.targets) < 0.05);
    }

    const int classes[] = {0, 1, 1, 0};
    const Dataset labeled =
        make_dataset(bench, sized<cellsplit_dataset_view>({.samples = 4,
                                                           .inputs = 2,
                                                           .outputs = 2,
                                                           .features = examples.features.data(),
                                                           .classes = classes}));
    const Mlp mlp = make_mlp(bench, plan_of({2, 16, 2}, CELLSPLIT_RELU, CELLSPLIT_CROSS_ENTROPY));
    train(mlp, labeled, {.epochs = 500, .learning_rate = 0.03});
    CHECK(distance(predict(mlp, examples.features), Values{1, 0, 0, 1, 0, 1, 1, 0}) < 0.05);
  });
}

TEST_CASE("a member rests at the target loss", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const auto& [plan, schedule] : each_path()) {
      INFO(text_of(plan, schedule));
      constexpr int kEpochs = 5;
      const Dataset dataset = make_dataset(bench, random_examples(plan, 3));
      cellsplit_train_options options = options_for(schedule, kEpochs);
      const Values free_run = train(make_mlp(bench, plan), dataset, options);
      options.target_loss = std::min(free_run[1], free_run[2]);
      const auto reached = std::ranges::find_if(free_run, [&](double x) { return x <= options.target_loss; });

      const Mlp mlp = make_mlp(bench, plan);
      auto stats = sized<cellsplit_train_stats>();
      const Values losses = train(mlp, dataset, options, &stats);
      const cellsplit_member member = members_of(mlp)[0];
      CHECK(member.state == CELLSPLIT_REACHED_TARGET);
      CHECK(member.epochs == reached - free_run.begin() + 1);
      CHECK(losses.back() == *reached);
      CHECK(stats.reached_target == 1);

      const Mlp stopped = make_mlp(bench, plan);
      train(stopped, dataset, options_for(schedule, static_cast<int>(member.epochs)));
      CHECK(same(weights_of(mlp), weights_of(stopped)));
      options.target_loss = 0;
      options.epochs = kEpochs - static_cast<int>(member.epochs);
      CHECK(train(mlp, dataset, options).back() == free_run.back());
    }
  });
}

TEST_CASE("a diverged member is reported, never as below the target, and harms no other", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    for (const auto& [widths, batch] : std::vector<std::pair<std::vector<int>, int>>{
             {{3, 8, 1}, 1}, {{3, 8, 5, 2}, 2}, {{260, 250, 2}, 4}}) {
      const NetPlan plan = plan_of(widths, CELLSPLIT_LINEAR);
      INFO(text_of(plan));
      const Examples examples = random_examples(plan, 8);
      const Dataset dataset = make_dataset(bench, examples);
      const Mlp mlp = make_mlp(bench, plan, 2);
      const Values start = weights_of(mlp, 0);
      const double rates[] = {1e20, 1e-4};
      auto stats = sized<cellsplit_train_stats>();
      const Values losses = train(mlp, dataset,
                                  {.epochs = 5,
                                   .batch = batch,
                                   .optimizer = CELLSPLIT_SGD,
                                   .learning_rates = rates,
                                   .target_loss = 1e-9},
                                  &stats);
      CHECK(stats.diverged == 1);
      CHECK(stats.reached_target == 0);
      CHECK(stats.best_member == 1);
      CHECK(stats.best_loss == losses.back());
      CHECK(!std::isfinite(losses[losses.size() - 2]));
      CHECK(members_of(mlp)[0].state == CELLSPLIT_DIVERGED);
      CHECK(members_of(mlp)[0].epochs < 5);
      CHECK(members_of(mlp)[1].state == CELLSPLIT_TRAINING);
      CHECK(evaluate(mlp, dataset)[0] == INFINITY);
      CHECK(predict(mlp, examples.features) == predict(mlp, examples.features, 1));

      ok(cellsplit_mlp_set_weights(mlp, 0, start.data()));
      train(mlp, dataset, {.epochs = 1, .optimizer = CELLSPLIT_SGD, .learning_rate = 1e-4}, &stats);
      CHECK(stats.diverged == 0);
      CHECK(members_of(mlp)[0].epochs == 1);
    }
  });
}

TEST_CASE("training stops at a time limit or on request, and keeps whole epochs", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const NetPlan plan = plan_of({4, 8, 1});
    const Dataset dataset = make_dataset(bench, random_examples(plan, 16));
    for (const auto& [watch, status] :
         {std::pair(sized<cellsplit_watch>({.time_limit = 0.005}), CELLSPLIT_TIME_LIMIT),
          std::pair(sized<cellsplit_watch>({.progress = cancel_at_once}), CELLSPLIT_CANCELLED)}) {
      const Mlp mlp = make_mlp(bench, plan);
      const auto endless = sized<cellsplit_train_options>({.epochs = 2'000'000'000, .watch = &watch});
      check_failure(cellsplit_mlp_train(mlp, dataset, &endless, nullptr, nullptr), status);
      train(mlp, dataset, {.epochs = 1});
      const Mlp unwatched = make_mlp(bench, plan);
      train(unwatched, dataset, {.epochs = static_cast<int>(members_of(mlp)[0].epochs)});
      CHECK(same(weights_of(mlp), weights_of(unwatched)));
    }
  });
}

TEST_CASE("further training allocates nothing and uploads no samples", "[mlp]") {
  on_every_bench([](const Bench& bench) {
    const NetPlan plan = plan_of({16, 8, 1});
    const Examples examples = random_examples(plan, 256);
    const Dataset dataset = make_dataset(bench, examples);
    const Mlp mlp = make_mlp(bench, plan, 2);
    train(mlp, dataset, {.epochs = 2});
    const cellsplit_counters before = counters_of(bench.context);
    train(mlp, dataset, {.epochs = 2});
    const cellsplit_counters after = counters_of(bench.context);
    CHECK(after.host_allocations == before.host_allocations);
    CHECK(after.device_allocations == before.device_allocations);
    CHECK(after.bytes_to_device - before.bytes_to_device < examples.features.size());
  });
}
