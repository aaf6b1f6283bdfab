#include "canon/target_chooser.hpp"

#include <algorithm>
#include <tuple>

namespace cellsplit {

TargetChooser::TargetChooser(const Rows& rows, const SplitterRefiner& partition)
    : rows_(rows),
      partition_(partition),
      counts_(rows.vertices),
      kinds_(rows.kinds != nullptr ? rows.vertices : 0),
      tallied_(rows.max_degree + 1),
      linked_vertices_(rows.vertices),
      reached_(rows.vertices) {
  linked_cells_.reset(rows.vertices);
}

// Counts a row's arcs by cell, and returns those cells. Arcs of different kinds spoil a count.
std::span<const int> TargetChooser::tally_row(int v) {
  const int* cell_of = partition_.cell_of();
  int* counts = counts_.data();
  int* next = tallied_.data();
  for (const int w : rows_.row(v)) {
    const int cell = *next = cell_of[w];
    next += static_cast<int>(counts[cell]++ == 0);
  }
  if (rows_.kinds != nullptr) {
    const size_t begin = rows_.offsets[v];
    const size_t end = rows_.offsets[v + 1];
    for (size_t arc = begin; arc < end; ++arc) kinds_[cell_of[rows_.targets[arc]]] = rows_.kinds[arc];
    for (size_t arc = begin; arc < end; ++arc) {
      const int cell = cell_of[rows_.targets[arc]];
      if (kinds_[cell] != rows_.kinds[arc]) counts[cell] = -1;
    }
  }
  return {tallied_.data(), next};
}

bool TargetChooser::is_joined(int from_cell, int to_cell) const {
  return counts_[to_cell] < partition_.cell_sizes()[to_cell] - static_cast<int>(from_cell == to_cell);
}

std::optional<int> TargetChooser::choose() {
  if (partition_.is_discrete()) return std::nullopt;
  const int* sizes = partition_.cell_sizes();
  int live_vertices = 0;
  live_cells_.clear();
  for (int start = 0; start < rows_.vertices; ++start) {
    if (sizes[start] <= 1) continue;
    live_cells_.push_back({start, 0});
    live_vertices += sizes[start];
    linked_cells_.isolate(start);
    linked_vertices_[start] = 0;
    start += sizes[start] - 1;
  }

  for (LiveCell& cell : live_cells_) {
    for (const int other : tally_row(partition_.lab()[cell.start])) {
      if (is_joined(cell.start, other)) {
        ++cell.joins;
        if (other < cell.start) linked_cells_.unite(cell.start, other);
      }
      counts_[other] = 0;
    }
  }
  for (const LiveCell& cell : live_cells_)
    linked_vertices_[linked_cells_.find(cell.start)] += sizes[cell.start];

  // Among the cells that may hold the large component, the one whose splitting tells the most.
  const int limit = live_vertices / 2;
  const auto merit = [&](const LiveCell& cell) { return std::tuple(cell.joins, sizes[cell.start]); };
  const LiveCell* best = nullptr;
  for (const LiveCell& cell : live_cells_) {
    if (linked_vertices_[linked_cells_.find(cell.start)] > limit &&
        (best == nullptr || merit(cell) > merit(*best)))
      best = &cell;
  }
  if (best == nullptr || !has_component_above(best->start, limit)) return std::nullopt;
  return best->start;
}

// Each component of linked cells has a vertex in every one of them.
bool TargetChooser::has_component_above(int cell, int limit) {
  const int* cell_of = partition_.cell_of();
  bool found = false;
  for (const int root : std::span(partition_.lab() + cell, partition_.cell_sizes()[cell])) {
    if (found || std::exchange(reached_[root], 1) != 0) continue;
    const size_t begin = queue_.size();
    queue_.push_back(root);
    for (size_t i = begin; i < queue_.size() && !found; ++i) {
      const int v = queue_[i];
      const std::span<const int> tallied = tally_row(v);
      for (const int w : rows_.row(v)) {
        if (reached_[w] != 0 || !is_joined(cell_of[v], cell_of[w])) continue;
        reached_[w] = 1;
        queue_.push_back(w);
      }
      for (const int other : tallied) counts_[other] = 0;
      found = queue_.size() - begin > static_cast<size_t>(limit);
    }
  }
  for (const int v : queue_) reached_[v] = 0;
  queue_.clear();
  return found;
}

}  // namespace cellsplit
