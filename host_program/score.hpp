#pragma once

#include <string>

#include "lesson.hpp"

namespace cellsplit::command {

// How well a model predicts some rows, in the table's own terms.
class Score {
 public:
  Score(const Mlp& mlp, const Examples& examples);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] Json json() const;

 private:
  size_t rows_;
  bool of_classes_;
  double accuracy_ = 0;
  double largest_class_ = 0;  // the accuracy of always naming it
  double rmse_ = 0;
  double r2_ = 0;  // not finite for a constant target
};

}  // namespace cellsplit::command
