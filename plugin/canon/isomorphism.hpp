#pragma once

#include <optional>
#include <vector>

#include "graph/graph.hpp"
#include "watch.hpp"

namespace cellsplit {

// The image in `second` of each vertex of `first`, checked arc by arc; or nothing if they are not isomorphic.
std::optional<std::vector<int>> find_isomorphism(Graph& first, Graph& second, const Watch& watch);

}  // namespace cellsplit
