#pragma once

#include "common/hash.hpp"
#include "graph/host_rows.hpp"

namespace cellsplit {

// Any graph as a simple undirected one. An arc's kind stands for the labels of all listed arcs between its
// ends, in each direction, and a vertex's loop class for the labels of its loops. Neither depends on vertex
// numbers.
struct FoldedRows : HostRows {
  HostArray<uint32_t> loop_classes;  // empty if there is no loop; 0 for a vertex without one
  Hash128 kind_digest;               // what the kinds stand for; zero if all are plain edges
  Hash128 loop_digest;               // likewise for the loop classes
};

FoldedRows fold(Host& host, const ListedRows& listed, bool directed);

}  // namespace cellsplit
