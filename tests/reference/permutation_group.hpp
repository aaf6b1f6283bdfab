// Group orders in exact decimal.
#pragma once

#include <string>
#include <vector>

namespace cellsplit::test {

using Permutation = std::vector<int>;

std::string decimal_product(const std::vector<int>& factors);

// The order of the group that the permutations of `points` points generate, by the Schreier-Sims method.
std::string generated_order(int points, const std::vector<Permutation>& generators);

}  // namespace cellsplit::test
