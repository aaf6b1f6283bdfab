#include "score.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cellsplit::command {

Score::Score(const Mlp& mlp, const Examples& examples)
    : rows_(examples.rows()), of_classes_(examples.class_count > 0) {
  const std::vector<double> outputs = predict(mlp, examples.features);
  const std::vector<double>& targets = examples.targets;
  const auto rows = static_cast<double>(rows_);
  if (of_classes_) {
    std::vector<double> sizes(examples.class_count);
    for (size_t row = 0; row < rows_; ++row) {
      const auto truth = static_cast<size_t>(targets[row]);
      ++sizes[truth];
      accuracy_ += likeliest({&outputs[row * sizes.size()], sizes.size()}) == truth ? 1 : 0;
    }
    accuracy_ /= rows;
    largest_class_ = std::ranges::max(sizes) / rows;
    return;
  }
  const double mean = std::accumulate(targets.begin(), targets.end(), 0.0) / rows;
  double error = 0;
  double spread = 0;
  for (size_t row = 0; row < rows_; ++row) {
    error += std::pow(outputs[row] - targets[row], 2);
    spread += std::pow(targets[row] - mean, 2);
  }
  rmse_ = std::sqrt(error / rows);
  r2_ = 1 - (error / spread);
}

std::string Score::text() const {
  const std::string rows = std::to_string(rows_) + (rows_ == 1 ? " row, " : " rows, ");
  if (of_classes_) {
    return rows + "accuracy " + number_text(100 * accuracy_, 4) + "% (the largest class has " +
           number_text(100 * largest_class_, 4) + "%)";
  }
  return rows + "RMSE " + number_text(rmse_, 5) + (std::isfinite(r2_) ? ", R^2 " + number_text(r2_, 4) : "");
}

Json Score::json() const {
  Json result = Json::object().set("rows", rows_);
  return of_classes_ ? result.set("accuracy", accuracy_) : result.set("rmse", rmse_).set("r2", r2_);
}

}  // namespace cellsplit::command
