#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output.hpp"

namespace cellsplit::command {

// The loss in the course of a run, whose rounds are epochs or generations.
struct LossCurve {
  struct Point {
    int round;
    double loss;
    std::optional<double> held_out_loss;
  };

  void write_csv(Output& out) const;

  // Lines of text, with the loss on a logarithmic scale. Empty for a single point.
  [[nodiscard]] std::string chart() const;

  std::string round_name;
  std::vector<Point> points;
};

}  // namespace cellsplit::command
