#pragma once

#include <span>

#include "graph/graph.hpp"

namespace cellsplit {

// The graphs side by side, their vertices numbered in order. An error names the graph that caused it.
Graph disjoint_union(const std::shared_ptr<Context>& context, std::span<const TaggedView> parts);

}  // namespace cellsplit
