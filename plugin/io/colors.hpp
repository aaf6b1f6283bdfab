#pragma once

#include <string>
#include <vector>

#include "io/draft.hpp"

namespace cellsplit::io {

// A "vertex,color" table, read once and applied to each graph of a file.
class ColorTable {
 public:
  explicit ColorTable(Text& text);

  // Replaces the draft's colors.
  void apply(Draft& draft);

 private:
  struct Row {
    std::string vertex;
    uint64_t color;
    size_t line;
    bool may_be_heading;  // a title or a header, if no vertex has this name
  };

  std::string name_;
  std::vector<Row> rows_;
  std::vector<bool> colored_;
};

}  // namespace cellsplit::io
