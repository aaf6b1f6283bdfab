// Closes the gaps between the vertex numbers of an edge list.
#pragma once

#include "io/names.hpp"

namespace cellsplit::io {

// Replaces the ends that are plain numbers, on the chosen sides, with their ranks. Returns the distinct
// numbers in ascending order.
HostArray<uint32_t> rank_numbers(Host& host, std::span<Edge> edges, bool from, bool to);

}  // namespace cellsplit::io
