#include "canon/labeling.hpp"

#include "canon/decomposition.hpp"
#include "refine/refine.hpp"

namespace cellsplit {

Hash128 Labeling::refine(Graph& graph, const Watch& watch, bool want_hash) {
  Host& host = graph.context().host();
  lab_.reset(host, graph.vertices());
  ptn_.reset(host, graph.vertices());
  const RefineResult result = cellsplit::refine(
      graph,
      {.from_colors = true, .lab = lab_.data(), .ptn = ptn_.data(), .want_hash = want_hash, .watch = watch});
  cells_ = result.cells;
  return result.hash;
}

Symmetries Labeling::finish(Graph& graph, const Watch& watch) {
  const int n = graph.vertices();
  if (cells_ == n) return {};
  Host& host = graph.context().host();
  HostArray<int>& sizes = ptn_;  // in place: how far it is to the cell's end
  for (int p = n - 1, size = 0; p >= 0; --p) sizes[p] = size = (size & -ptn_[p]) + 1;
  refined_lab_.swap(lab_);
  lab_.reset(host, n);
  return label_piece({host, watch}, {graph.folded(), {refined_lab_.data(), sizes.data()}}, lab_);
}

}  // namespace cellsplit
