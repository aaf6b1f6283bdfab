#include "reference/permutation_group.hpp"

#include <cstdint>
#include <map>
#include <numeric>

namespace cellsplit::test {
namespace {

Permutation then(const Permutation& first, const Permutation& second) {
  Permutation result(first.size());
  for (size_t point = 0; point < first.size(); ++point) result[point] = second[first[point]];
  return result;
}

Permutation inverse(const Permutation& permutation) {
  Permutation result(permutation.size());
  for (int point = 0; point < std::ssize(permutation); ++point) result[permutation[point]] = point;
  return result;
}

// Level k stands for the subgroup that fixes the points below k.
class StabilizerChain {
 public:
  explicit StabilizerChain(int points) : levels_(points) {
    Permutation identity(points);
    std::iota(identity.begin(), identity.end(), 0);
    for (int k = 0; k < points; ++k) levels_[k].way_back[k] = identity;
  }

  void add(int k, const Permutation& generator) {
    if (contains(k, generator)) return;
    levels_[k].generators.push_back(generator);
    const std::map<int, Permutation> known = levels_[k].way_back;
    for (const auto& [point, back] : known) reach(k, then(inverse(back), generator));
  }

  [[nodiscard]] std::vector<int> orbit_sizes() const {
    std::vector<int> sizes;
    for (const Level& level : levels_) sizes.push_back(static_cast<int>(level.way_back.size()));
    return sizes;
  }

 private:
  struct Level {
    std::vector<Permutation> generators;
    std::map<int, Permutation> way_back;  // from each point of k's orbit to k
  };

  [[nodiscard]] bool contains(int k, Permutation element) const {
    for (; k < std::ssize(levels_); ++k) {
      if (element[k] == k) continue;
      const auto back = levels_[k].way_back.find(element[k]);
      if (back == levels_[k].way_back.end()) return false;
      element = then(element, back->second);
    }
    return true;
  }

  // An element either takes k somewhere new, or yields a Schreier generator for the next level.
  void reach(int k, const Permutation& element) {
    Level& level = levels_[k];
    if (level.way_back.contains(element[k])) {
      add(k + 1, then(element, level.way_back[element[k]]));
      return;
    }
    level.way_back[element[k]] = inverse(element);
    for (const Permutation& generator : level.generators) reach(k, then(element, generator));
  }

  std::vector<Level> levels_;
};

}  // namespace

std::string decimal_product(const std::vector<int>& factors) {
  std::string backwards = "1";
  for (const int factor : factors) {
    int64_t carry = 0;
    for (size_t i = 0; i < backwards.size() || carry > 0; ++i) {
      if (i == backwards.size()) backwards += '0';
      carry += int64_t{backwards[i] - '0'} * factor;
      backwards[i] = static_cast<char>('0' + carry % 10);
      carry /= 10;
    }
  }
  return {backwards.rbegin(), backwards.rend()};
}

std::string generated_order(int points, const std::vector<Permutation>& generators) {
  StabilizerChain chain(points);
  for (const Permutation& generator : generators) chain.add(0, generator);
  return decimal_product(chain.orbit_sizes());
}

}  // namespace cellsplit::test
