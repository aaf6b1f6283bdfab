// Other ways to write a graph as rows, which would read as an edge list of a different graph.
#pragma once

#include "io/sample.hpp"

namespace cellsplit::io {

// What the rows below the titles seem to be, with advice; or null. `whole` says that no more rows follow.
const char* find_lookalike(Rows all, size_t titles, bool whole);

}  // namespace cellsplit::io
