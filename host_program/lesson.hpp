// What there is to learn from a table: its features, and its target as classes or as a quantity.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "data_table.hpp"
#include "table_model.hpp"

namespace cellsplit::command {

struct LessonOptions {
  enum { kAutomatic, kClassify, kRegress };

  void declare(Arguments args);

  TableOptions table;
  std::string target;
  std::vector<std::string> features, ignored;
  int task = kAutomatic;
};

// Some rows of the table.
struct Examples {
  [[nodiscard]] size_t rows() const { return features.size() / inputs; }
  [[nodiscard]] int outputs() const { return std::max(class_count, 1); }
  [[nodiscard]] Dataset dataset(cellsplit_context* context) const;

  // The rest, and about this share of each class at random. A class's last row stays with the rest.
  [[nodiscard]] std::pair<Examples, Examples> split(double share, uint64_t seed) const;

  int inputs = 1;
  int class_count = 0;           // 0 for a quantity
  std::vector<double> features;  // [rows][inputs]
  std::vector<double> targets;   // the quantity, or the number of the class
};

struct Lesson {
  Lesson(Session& session, const LessonOptions& options);

  ModelNames names;
  Examples examples;
};

}  // namespace cellsplit::command
