#include "canon/isomorphism.hpp"

#include "canon/form.hpp"
#include "canon/labeling.hpp"

namespace cellsplit {

std::optional<std::vector<int>> find_isomorphism(Graph& first, Graph& second, const Watch& watch) {
  const int n = first.vertices();
  if (n != second.vertices() || first.arcs() != second.arcs()) return std::nullopt;
  Labeling of_first;
  Labeling of_second;
  if (of_first.refine(first, watch, true) != of_second.refine(second, watch, true)) return std::nullopt;
  of_first.finish(first, watch);
  of_second.finish(second, watch);

  // If any mapping is an isomorphism, the one between the canonical labelings is.
  std::vector<int> mapping(n);
  std::vector<int> inverse(n);
  for (int i = 0; i < n; ++i) {
    mapping[of_first.lab()[i]] = of_second.lab()[i];
    inverse[of_second.lab()[i]] = of_first.lab()[i];
  }
  Form mapped;
  mapped.assign(first, inverse);
  if (!mapped.equals(second)) return std::nullopt;
  return mapping;
}

}  // namespace cellsplit
