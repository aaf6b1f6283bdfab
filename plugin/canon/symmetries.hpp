#pragma once

#include <string>
#include <vector>

namespace cellsplit {

// A group order as a product, which stays small where the number itself has millions of digits.
struct GroupOrder {
  std::vector<int> factors;
  std::vector<int> factorials;

  void multiply(const GroupOrder& other);
  [[nodiscard]] double log10() const;
  [[nodiscard]] std::string decimal() const;
};

// Permutations, each stored as the points that it moves and their images.
struct Generators {
  std::vector<size_t> ends;
  std::vector<int> points;
  std::vector<int> images;

  [[nodiscard]] size_t size() const { return ends.size(); }
  [[nodiscard]] size_t begin_of(size_t generator) const { return generator > 0 ? ends[generator - 1] : 0; }

  // Builds a generator move by move.
  void add_move(int point, int image) {
    points.push_back(point);
    images.push_back(image);
  }
  void end_generator() { ends.push_back(points.size()); }

  void append(const Generators& others);
};

struct Symmetries {
  Generators generators;
  GroupOrder order;
};

}  // namespace cellsplit
