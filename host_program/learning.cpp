#include "learning.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <sstream>

#include "loss_curve.hpp"
#include "score.hpp"

namespace cellsplit::command {
namespace {

constexpr double kUsualHoldout = 0.2;
constexpr size_t kFewestRowsToSplit = 30;
constexpr int kMostCurvePoints = 1000;

std::vector<int> parse_hidden(const std::string& list) {
  std::vector<int> widths;
  std::istringstream items(list == "0" ? "" : list);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    int width = 0;
    const auto [stop, error] = std::from_chars(item.data(), item.data() + item.size(), width);
    if (error != std::errc() || stop != item.data() + item.size() || width < 1)
      throw Failure("--hidden takes the widths of layers, such as 64,32, or 0 for none; not " + shown(list));
    widths.push_back(width);
  }
  return widths;
}

// Refuses bad paths before the work that they would waste.
void check_paths(const LearningOptions& options) {
  if (options.model_path == "-" || options.curve_path == "-")
    throw Failure("the model and the curve need files, since the summary goes to standard output");
  require_distinct(options.model_path, options.lesson.table.path);
  require_distinct(options.curve_path, options.lesson.table.path);
  require_distinct(options.curve_path, options.model_path);
  const Output never_committed(options.model_path);
}

std::vector<cellsplit_member> members_of(const Mlp& mlp) {
  std::vector<cellsplit_member> members(info_of(mlp).members);
  check(cellsplit_mlp_members(mlp, members.data()));
  return members;
}

// Of the members that take part in predictions; infinity if there are none.
double mean_loss(const Mlp& mlp, const Dataset& dataset) {
  const std::vector<cellsplit_member> members = members_of(mlp);
  std::vector<double> losses(members.size());
  check(cellsplit_mlp_evaluate(mlp, dataset, losses.data()));
  double sum = 0;
  int voters = 0;
  for (size_t k = 0; k < members.size(); ++k) {
    if (members[k].state == CELLSPLIT_DIVERGED) continue;
    sum += losses[k];
    ++voters;
  }
  return voters > 0 ? sum / voters : INFINITY;
}

class Course {
 public:
  Course(Session& session, const LearningOptions& options, const Method& method, std::vector<int> widths)
      : session_(session),
        options_(options),
        method_(method),
        widths_(std::move(widths)),
        activations_(widths_.size() - 1, options.activation) {
    activations_.back() = CELLSPLIT_LINEAR;
  }

  // A trial run on part of the rows shows when more rounds stop helping with the other part.
  int choose_rounds(const Examples& examples) {
    constexpr double kNoticeableGain = 0.002;
    constexpr double kNegligibleLoss = 1e-5;
    const Method::Budget budget = method_.budget(examples.rows());
    if (examples.rows() < kFewestRowsToSplit) return budget.most;
    const auto [fitted, checked] = examples.split(kUsualHoldout, options_.seed + 1);
    if (checked.rows() == 0) return budget.most;
    const Dataset check_set = checked.dataset(session_.context());
    const std::unique_ptr<Learner> learner = start(fitted, 0);
    int best_rounds = 1;
    double best_loss = INFINITY;
    for (int done = 0;
         done < budget.most && done - best_rounds < std::max(budget.patience, best_rounds / 2);) {
      const int rounds = std::clamp(done / 20, 1, budget.most - done);
      const int ran =
          advance(*learner, rounds, "trial run, " + method_.round_name + ' ' + std::to_string(done + 1));
      done += ran;
      const double loss = mean_loss(learner->model(), check_set);
      if (loss < (best_loss * (1 - kNoticeableGain)) - kNegligibleLoss) {
        best_loss = loss;
        best_rounds = done;
      }
      if (ran < rounds) break;
    }
    return best_rounds;
  }

  std::unique_ptr<Learner> run(const Examples& training, const Examples& held_out, int rounds,
                               LossCurve& curve) {
    const Dataset held_out_set = held_out.rows() > 0 ? held_out.dataset(session_.context()) : Dataset();
    std::unique_ptr<Learner> learner = start(training, rounds);
    const int stride = ((rounds - 1) / kMostCurvePoints) + 1;
    std::string stage = "learning";
    for (int done = 0; done < rounds;) {
      const int ran = advance(*learner, std::min(stride, rounds - done), stage, 1.0 * done / rounds);
      if (ran == 0) break;
      done += ran;
      LossCurve::Point point{done, learner->loss()};
      if (held_out.rows() > 0) point.held_out_loss = mean_loss(learner->model(), held_out_set);
      curve.points.push_back(point);
      stage = method_.round_name + ' ' + std::to_string(done) + ", loss " + number_text(point.loss, 3);
    }
    return learner;
  }

 private:
  std::unique_ptr<Learner> start(const Examples& examples, int planned_rounds) {
    const auto net = sized<cellsplit_mlp_options>(
        {.layers = static_cast<int>(activations_.size()),
         .widths = widths_.data(),
         .activations = activations_.data(),
         .loss = examples.class_count > 0 ? CELLSPLIT_CROSS_ENTROPY : CELLSPLIT_SQUARED_ERROR,
         .precision = options_.precision,
         .seed = options_.seed});
    return method_.start(examples.dataset(session_.context()), examples.rows(), net, planned_rounds);
  }

  // The bar shows the progress of the whole run, not that of the library's call.
  int advance(Learner& learner, int rounds, const std::string& stage, double fraction = -1) {
    const cellsplit_watch* outer = session_.watch();
    if (outer != nullptr && outer->progress != nullptr) outer->progress(outer->user, stage.c_str(), fraction);
    return learner.advance(rounds, sized<cellsplit_watch>({.time_limit = session_.time_left()}));
  }

  Session& session_;
  const LearningOptions& options_;
  const Method& method_;
  std::vector<int> widths_;
  std::vector<cellsplit_activation> activations_;
};

struct Outcome {
  const ModelNames& names;
  const Mlp& model;
  const LossCurve& curve;
  double loss;
  Score training;
  std::optional<Score> held_out;
};

Json json_of(const Outcome& outcome) {
  const cellsplit_mlp_info info = info_of(outcome.model);
  const bool classify = !outcome.names.classes.empty();
  Json result = Json::object();
  result.set("task", classify ? "classify" : "regress").set("target", outcome.names.target[0]);
  result.set("features", Json::list_of(outcome.names.features));
  if (classify) result.set("classes", Json::list_of(outcome.names.classes));
  result.set("widths", Json::list_of(std::span(info.widths, info.layers + 1))).set("members", info.members);
  result.set(outcome.curve.round_name + 's', outcome.curve.points.back().round).set("loss", outcome.loss);
  result.set("training", outcome.training.json());
  if (outcome.held_out) result.set("held_out", outcome.held_out->json());
  return result;
}

// "3 (a, b, c)"
std::string count_and_list(const std::vector<std::string>& names) {
  constexpr size_t kMostListed = 6;
  std::string text = std::to_string(names.size()) + " (";
  for (size_t i = 0; i < std::min(names.size(), kMostListed); ++i)
    text += (i == 0 ? "" : ", ") + shown(names[i]);
  return text + (names.size() > kMostListed ? ", ...)" : ")");
}

void print_summary(Output& out, const Outcome& outcome, const Timing& timing) {
  const cellsplit_mlp_info info = info_of(outcome.model);
  const bool classify = !outcome.names.classes.empty();
  out << "target    " << shown(outcome.names.target[0]) << (classify ? "" : ", a quantity") << '\n';
  if (classify) out << "classes   " << count_and_list(outcome.names.classes) << '\n';
  out << "features  " << count_and_list(outcome.names.features) << '\n';
  out << "net       " << info.inputs;
  for (int layer = 1; layer <= info.layers; ++layer) out << '-' << info.widths[layer];
  if (info.members > 1) out << ", the mean of " << info.members;
  out << "\nloss      " << number_text(outcome.loss, 4) << " after " << outcome.curve.round_name << ' '
      << outcome.curve.points.back().round << " (" << timing.text() << ")\n";
  out << "training  " << outcome.training.text() << '\n';
  if (outcome.held_out) out << "held out  " << outcome.held_out->text() << '\n';
  if (const std::string chart = outcome.curve.chart(); !chart.empty()) out << '\n' << chart;
}

// `loss` is a fresh evaluation: a member may blow up in its very last step, or stop short of infinity.
void report_divergence(Session& session, const Mlp& model, double loss, int classes) {
  constexpr double kHopeless = 100;  // times the loss of a guess; an untrained net stays far below
  const double loss_of_guess = classes > 0 ? std::log(classes) : 1;
  if (loss > kHopeless * loss_of_guess)
    throw Failure("the net diverged, so no model was saved; try a lower --learning-rate");
  if (loss > loss_of_guess) session.note("the net fits its training rows worse than a constant guess does");
  const std::vector<cellsplit_member> members = members_of(model);
  const size_t diverged = std::ranges::count(members, CELLSPLIT_DIVERGED, &cellsplit_member::state);
  if (diverged > 0) {
    session.note(std::to_string(diverged) + " of " + std::to_string(members.size()) +
                 " members diverged, and take no part in predictions");
  }
}

}  // namespace

void LearningOptions::declare(Arguments args) {
  lesson.declare(args);
  args.option("-o,--output", "MODEL", model_path, "Where to save the model, as safetensors").required();
  args.option("--curve", "FILE", curve_path, "Write the loss curve as CSV");
  args.option("--holdout", "SHARE", holdout, "The share of rows kept aside for the score; 0.2 by default")
      .range(0, 0.9);
  args.option("--seed", "N", seed, "Fixes the held-out rows and every other random choice");
  Arguments net = args.under("The net");
  net.option("--hidden", "N,N,...", hidden,
             "The widths of the hidden layers, or 0; " + hidden + " by default");
  net.choice("--activation", activation,
             {{"tanh", CELLSPLIT_TANH},
              {"relu", CELLSPLIT_RELU},
              {"sigmoid", CELLSPLIT_SIGMOID},
              {"linear", CELLSPLIT_LINEAR}},
             "Of the hidden layers; tanh by default");
  net.choice("--precision", precision, {{"float", CELLSPLIT_FLOAT}, {"double", CELLSPLIT_DOUBLE}},
             "Of the weights and the arithmetic");
}

void learn(Session& session, const LearningOptions& options, const Method& method) {
  std::vector<int> widths = parse_hidden(options.hidden);
  check_paths(options);
  std::optional<Output> curve_file;
  if (!options.curve_path.empty()) curve_file.emplace(options.curve_path);

  const Lesson lesson(session, options.lesson);
  const Examples& all = lesson.examples;
  widths.insert(widths.begin(), all.inputs);
  widths.push_back(all.outputs());
  const double usual_share = all.rows() < kFewestRowsToSplit ? 0 : kUsualHoldout;
  const auto parts = all.split(options.holdout < 0 ? usual_share : options.holdout, options.seed);
  const Examples& training = parts.first;
  const Examples& held_out = parts.second;
  if (held_out.rows() == 0 && options.holdout != 0)
    session.note("the table has too few rows to hold some out");

  Course course(session, options, method, std::move(widths));
  LossCurve curve{method.round_name};
  std::unique_ptr<Learner> learner;
  const Timing timing = session.timed([&] {
    learner = course.run(training, held_out,
                         method.rounds > 0 ? method.rounds : course.choose_rounds(training), curve);
  });
  const Mlp& model = learner->model();
  const double loss = mean_loss(model, training.dataset(session.context()));
  report_divergence(session, model, loss, all.class_count);
  Outcome outcome{lesson.names, model, curve, loss, Score(model, training)};
  if (held_out.rows() > 0) outcome.held_out.emplace(model, held_out);

  lesson.names.store_in(model);
  check(cellsplit_mlp_save(model, options.model_path.c_str()));
  if (curve_file) {
    curve.write_csv(*curve_file);
    curve_file->commit();
  }
  if (session.options().json) {
    session.print(json_of(outcome), timing);
  } else {
    print_summary(session.out(), outcome, timing);
  }
}

}  // namespace cellsplit::command
