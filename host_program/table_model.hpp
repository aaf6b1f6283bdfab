// A net, and the names that tie it to a table's columns.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "handles.hpp"

namespace cellsplit::command {

using Mlp = Handle<cellsplit_mlp, cellsplit_mlp_free>;
using Dataset = Handle<cellsplit_dataset, cellsplit_dataset_free>;

// A model's metadata holds each list under the field's name, a line for each item.
struct ModelNames {
  // All are empty for a model without names.
  static ModelNames of(const Mlp& mlp);
  void store_in(const Mlp& mlp) const;

  std::vector<std::string> features;
  std::vector<std::string> target;   // one name
  std::vector<std::string> classes;  // empty when the target is a quantity
};

cellsplit_mlp_info info_of(const Mlp& mlp);

// Turns [rows][inputs] into the ensemble's [rows][outputs].
std::vector<double> predict(const Mlp& mlp, std::span<const double> features);

size_t likeliest(std::span<const double> probabilities);

// With at most this many significant digits.
std::string number_text(double value, int digits);

}  // namespace cellsplit::command
