#include "search/search_partition.hpp"

#include <algorithm>

#include "refine/refine.hpp"

namespace cellsplit {

SearchPartition::SearchPartition(std::shared_ptr<Graph> graph, const int* lab, const int* ptn,
                                 const Watch& watch)
    : graph_(std::move(graph)) {
  Host& host = context().host();
  const int n = graph_->vertices();
  HostArray<int> root_lab(host, n);
  HostArray<int> root_ptn(host, n);
  if (lab != nullptr) {
    std::copy_n(lab, n, root_lab.data());
    std::copy_n(ptn, n, root_ptn.data());
  }
  refine(*graph_,
         {.from_colors = lab == nullptr, .lab = root_lab.data(), .ptn = root_ptn.data(), .watch = watch});
  refiner_.load(host, graph_->folded(), root_lab.data(), root_ptn.data());
  path_.reset(host, size_t{1} + n - refiner_.cell_count());
  path_[0] = {refiner_.mark(), 0};
}

void SearchPartition::individualize(int vertex) {
  const int n = refiner_.vertices();
  if (vertex < 0 || vertex >= n)
    fail(Status::invalid_argument, "the vertex ", vertex, " is out of range for ", n, " vertices");
  const int cell = refiner_.cell_of()[vertex];
  if (refiner_.cell_sizes()[cell] == 1)
    fail(Status::invalid_argument, "the vertex ", vertex, " has a cell of its own already");

  refiner_.individualize(vertex);
  refiner_.refine();
  const uint64_t path_code = mix(code() + kGoldenRatio + cell) + refiner_.trace();
  path_[++depth_] = {refiner_.mark(), path_code};
}

void SearchPartition::backtrack(int depth) {
  if (depth < 0 || depth > depth_)
    fail(Status::invalid_argument, "cannot backtrack to depth ", depth, " from depth ", depth_);
  refiner_.backtrack(path_[depth].mark);
  depth_ = depth;
}

}  // namespace cellsplit
