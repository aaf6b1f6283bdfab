// METIS files: a header, then a line of neighbors for each vertex.
#pragma once

#include <string>
#include <string_view>

#include "common/host.hpp"
#include "common/rows.hpp"

namespace cellsplit::io {

// Whether these first lines of a file agree with their own METIS header. `whole` says that no more follow.
bool fits_metis(std::string_view lines, bool whole);

// Rejects sorted rows in which an edge is listed at one end only, or with two weights.
void check_both_ends(const Host& host, const GraphView& graph, const std::string& file);

}  // namespace cellsplit::io
