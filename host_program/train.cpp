#include <algorithm>
#include <climits>
#include <cmath>

#include "learning.hpp"
#include "subcommands.hpp"

namespace cellsplit::command {
namespace {

struct TrainOptions {
  // Larger tables afford larger batches, which are faster.
  [[nodiscard]] int batch_for(size_t rows) const {
    return batch > 0 ? batch : static_cast<int>(std::clamp<size_t>(rows / 4096 * 32, 32, 256));
  }

  LearningOptions learning{.hidden = "64,32"};
  int epochs = 0;
  int batch = 0;
  int members = 1;
  int optimizer = CELLSPLIT_ADAM;
  double learning_rate = 0;
  double momentum = 0.9;
  double target_loss = 0;
};

class Trainer : public Learner {
 public:
  Trainer(const TrainOptions& options, Dataset dataset, size_t rows, const cellsplit_mlp_options& net,
          int planned_epochs, cellsplit_context* context)
      : options_(options),
        dataset_(std::move(dataset)),
        mlp_(cellsplit_mlp_init, context, &net),
        batch_(options.batch_for(rows)),
        planned_epochs_(planned_epochs),
        members_(options.members) {}

  int advance(int rounds, const cellsplit_watch& watch) override {
    const auto schedule = sized<cellsplit_train_options>(
        {.epochs = rounds,
         .batch = batch_,
         .optimizer = options_.optimizer,
         .learning_rate = rate(),
         .momentum = options_.optimizer == CELLSPLIT_SGD ? options_.momentum : 0,
         .target_loss = options_.target_loss,
         .watch = &watch});
    check(cellsplit_mlp_train(mlp_, dataset_, &schedule, nullptr, nullptr));
    check(cellsplit_mlp_members(mlp_, members_.data()));
    const auto epochs = static_cast<int>(std::ranges::max(members_, {}, &cellsplit_member::epochs).epochs);
    return epochs - std::exchange(epochs_, epochs);
  }

  double loss() override {
    double sum = 0;
    int count = 0;
    for (const cellsplit_member& member : members_) {
      if (member.state == CELLSPLIT_DIVERGED) continue;
      sum += member.loss;
      ++count;
    }
    return count > 0 ? sum / count : INFINITY;
  }

  const Mlp& model() override { return mlp_; }

 private:
  // Smaller steps at the end settle the noise of the batches.
  [[nodiscard]] double rate() const {
    constexpr double kUsualRate = 0.003;
    if (options_.learning_rate > 0) return options_.learning_rate;
    const double rate =
        options_.optimizer == CELLSPLIT_SGD ? kUsualRate * std::min(batch_, 32) / 16 : kUsualRate;
    return planned_epochs_ > 0 && epochs_ >= 0.8 * planned_epochs_ ? rate / 10 : rate;
  }

  const TrainOptions& options_;
  Dataset dataset_;
  Mlp mlp_;
  int batch_;
  int planned_epochs_;
  int epochs_ = 0;
  std::vector<cellsplit_member> members_;
};

int run(Session& session, const TrainOptions& options) {
  const auto budget = [&](size_t rows) {
    constexpr int kPatientSteps = 1500;
    constexpr int kMostSteps = 50'000;
    const auto steps = static_cast<int>(((rows - 1) / options.batch_for(rows)) + 1);
    return Method::Budget{std::max(kPatientSteps / steps, 5), std::clamp(kMostSteps / steps, 20, 1000)};
  };
  const auto start = [&](Dataset dataset, size_t rows, cellsplit_mlp_options net, int planned_epochs) {
    net.members = options.members;
    return std::make_unique<Trainer>(options, std::move(dataset), rows, net, planned_epochs,
                                     session.context());
  };
  // A target loss says when to stop, so it needs no trial run.
  constexpr int kEpochsToReachTarget = 10'000;
  const int epochs = options.epochs == 0 && options.target_loss > 0 ? kEpochsToReachTarget : options.epochs;
  learn(session, options.learning, {"epoch", epochs, budget, start});
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<TrainOptions>();
  options->learning.declare(args);
  Arguments training = args.under("Training");
  training.option("--epochs", "N", options->epochs, "Passes over the rows; a trial run picks them by default")
      .range(1, INT_MAX);
  training.option("--members", "N", options->members, "Train this many nets, and predict their mean")
      .range(1, 1 << 20);
  training.option("--batch", "N", options->batch, "Rows a step; 32 to 256 by default, by the table's size")
      .range(1, INT_MAX);
  training.choice("--optimizer", options->optimizer, {{"adam", CELLSPLIT_ADAM}, {"sgd", CELLSPLIT_SGD}},
                  "Adam by default");
  training.option("--learning-rate", "X", options->learning_rate, "A constant step size").range(1e-12, 1e12);
  training.option("--momentum", "X", options->momentum, "Of SGD; 0.9 by default").range(0, 0.9999);
  training.option("--target-loss", "X", options->target_loss, "Stop once the loss is this low")
      .range(0, 1e12);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand train_subcommand() {
  return {"train", "Train a neural net to predict one column of a table from the others",
          "  cellsplit train flowers.csv --target species -o flowers.safetensors\n"
          "  cellsplit train houses.csv --target price --ignore street --members 16 -o houses.safetensors",
          declare};
}

}  // namespace cellsplit::command
