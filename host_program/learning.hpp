// What `train` and `evolve` share: everything but the way in which a round improves the net.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "lesson.hpp"

namespace cellsplit::command {

struct LearningOptions {
  // Takes the present values as the defaults.
  void declare(Arguments args);

  std::string hidden;
  int activation = CELLSPLIT_TANH;
  LessonOptions lesson;
  std::string model_path, curve_path;
  int precision = CELLSPLIT_FLOAT;
  double holdout = -1;  // negative leaves it to the size of the table
  uint64_t seed = 0;
};

// One run on one data set, in rounds.
class Learner {
 public:
  virtual ~Learner() = default;

  // Returns how many of the rounds it ran: fewer once there is nothing left to do.
  virtual int advance(int rounds, const cellsplit_watch& watch) = 0;

  // On the training rows.
  virtual double loss() = 0;
  virtual const Mlp& model() = 0;
};

struct Method {
  // For a table of some size, when the user gives no number of rounds.
  struct Budget {
    int patience;  // the fewest rounds without gain after which the search for that number ends
    int most;
  };

  std::string round_name;
  int rounds = 0;  // 0 finds a good number
  std::function<Budget(size_t rows)> budget;

  // `planned_rounds` is 0 in a run without a fixed end.
  std::function<std::unique_ptr<Learner>(Dataset dataset, size_t rows, cellsplit_mlp_options net,
                                         int planned_rounds)>
      start;
};

// Reads the table, learns, saves the model and reports on it.
void learn(Session& session, const LearningOptions& options, const Method& method);

}  // namespace cellsplit::command
