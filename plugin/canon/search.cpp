#include "canon/search.hpp"

#include <algorithm>

#include "canon/decomposition.hpp"

namespace cellsplit {
namespace {

// More cells come first, which favors shallow trees.
uint64_t refinement_step(int cells, uint64_t trace) {
  return (static_cast<uint64_t>(cells) << 32) | ((trace >> 32) ^ (trace & UINT32_MAX));
}

// Ends a node's steps. It is exact, so paths with equal traces choose vertices at the same positions.
uint64_t branching_step(int cell, int size) {
  return (uint64_t{1} << 63) | (static_cast<uint64_t>(cell) << 32) | size;
}

}  // namespace

Search::Search(const Effort& effort, const Rows& rows, SplitterRefiner& refiner)
    : effort_(effort),
      rows_(rows),
      refiner_(refiner),
      chooser_(rows, refiner),
      is_chosen_(rows.vertices),
      by_vertex_(rows.vertices),
      arc_marks_(rows.vertices) {
  orbits_.reset(rows.vertices);
  push_node(chooser_.choose().value_or(0));
}

void Search::run(int64_t most_setbacks) {
  while (!path_.empty() && setbacks_ < most_setbacks) {
    Node& node = path_.back();
    refiner_.backtrack(node.mark);
    const int child = next_child(node);
    if (child != kNone) {
      visit(child);
      continue;
    }
    if (depth() <= shared_with_best_) record_orbit_size(node);
    pop_node();
  }
}

Symmetries Search::take_result(std::span<int> lab) {
  std::ranges::copy(best_lab_, lab.begin());
  Symmetries result{std::move(generators_), std::move(best_leaf_order_)};
  result.order.multiply({.factors = orbit_sizes_});
  return result;
}

void Search::push_node(int cell) {
  if (!path_.empty()) is_chosen_[path_.back().chosen] = 1;
  path_.push_back({.mark = refiner_.mark(), .trace_length = trace_length_, .cell = cell});
}

void Search::pop_node() {
  path_.pop_back();
  if (!path_.empty()) is_chosen_[path_.back().chosen] = 0;
}

int Search::next_child(Node& node) {
  const std::span cell(refiner_.lab() + node.cell, refiner_.cell_sizes()[node.cell]);
  if (node.chosen == kNone) return cell[0];
  if (node.children.empty()) {
    node.children.assign(cell.begin(), cell.end());
    std::iter_swap(node.children.begin(), std::ranges::find(node.children, node.chosen));
    node.child_orbits.reset(cell.size());
  }
  fixed_by_all_ = std::min(fixed_by_all_, depth());
  update_child_orbits(node);
  while (node.next_child < cell.size()) {
    const auto index = static_cast<int>(node.next_child++);
    if (node.child_orbits.find(index) == index) return node.children[index];
  }
  return kNone;
}

void Search::update_child_orbits(Node& node) {
  if (node.generators_seen == generators_.size()) return;
  std::vector<int>& index_of = by_vertex_;
  for (size_t i = 0; i < node.children.size(); ++i) index_of[node.children[i]] = static_cast<int>(i);
  if (depth() == fixed_by_all_) {
    for (const int v : node.children) node.child_orbits.unite(index_of[v], index_of[orbits_.find(v)]);
  } else {
    for (size_t g = node.generators_seen; g < generators_.size(); ++g) {
      if (!fixes_path_to_node(g)) continue;
      for (size_t i = generators_.begin_of(g); i < generators_.ends[g]; ++i) {
        const int v = generators_.points[i];
        if (refiner_.cell_of()[v] == node.cell)
          node.child_orbits.unite(index_of[v], index_of[generators_.images[i]]);
      }
    }
  }
  node.generators_seen = generators_.size();
}

bool Search::fixes_path_to_node(size_t generator) const {
  const int* points = generators_.points.data();
  return std::none_of(points + generators_.begin_of(generator), points + generators_.ends[generator],
                      [&](int v) { return is_chosen_[v] != 0; });
}

void Search::record_orbit_size(Node& node) {
  const auto orbit_at = [&](size_t index) { return node.child_orbits.find(static_cast<int>(index)); };
  const int best = orbit_at(std::ranges::find(node.children, best_path_[depth()]) - node.children.begin());
  int size = 0;
  for (size_t i = 0; i < node.children.size(); ++i) size += static_cast<int>(orbit_at(i) == best);
  orbit_sizes_[depth()] = size;
}

void Search::visit(int vertex) {
  constexpr size_t kWorkBetweenPolls = size_t{1} << 18;
  work_since_poll_ += rows_.arcs;
  if (work_since_poll_ > kWorkBetweenPolls) {
    work_since_poll_ = 0;
    effort_.poll();
  }

  path_.back().chosen = vertex;
  shared_with_best_ = std::min(shared_with_best_, depth());
  trace_length_ = path_.back().trace_length;
  refiner_.individualize(vertex);
  if (!refiner_.refine(
          [&](uint64_t trace) { return keeps_up(refinement_step(refiner_.cell_count(), trace)); }))
    return;
  if (!is_ahead_ && !path_.back().children.empty() && retraces_best()) return accept_automorphism();
  const std::optional<int> target = chooser_.choose();
  if (!keeps_up(target ? branching_step(*target, refiner_.cell_sizes()[*target]) : UINT64_MAX)) return;
  if (target) {
    push_node(*target);
  } else {
    visit_leaf();
  }
}

// Extends the path's trace, and returns false if it falls behind the best one.
bool Search::keeps_up(uint64_t step) {
  if (!is_ahead_) {
    const uint64_t best = best_trace_[trace_length_];
    if (step == best) {
      ++trace_length_;
      return true;
    }
    ++setbacks_;
    if (step < best) return false;
    is_ahead_ = true;
    best_trace_.resize(trace_length_);
  }
  best_trace_.push_back(step);
  ++trace_length_;
  return true;
}

void Search::visit_leaf() {
  leaf_lab_.resize(rows_.vertices);
  Symmetries below = label_piece(effort_, {rows_, {refiner_.lab(), refiner_.cell_sizes()}}, leaf_lab_);
  if (!is_ahead_ && maps_best_onto_leaf()) return accept_automorphism();
  if (!is_ahead_) {
    ++setbacks_;
    if (certificate_of(rows_, leaf_lab_) < certificate_of(rows_, best_lab_)) return;
  }

  is_ahead_ = false;
  best_lab_.swap(leaf_lab_);
  best_path_.clear();
  for (const Node& node : path_) best_path_.push_back(node.chosen);
  shared_with_best_ = path_.size();
  orbit_sizes_.assign(path_.size(), 1);
  best_leaf_order_ = std::move(below.order);
  const size_t known = generators_.size();
  generators_.append(below.generators);
  merge_orbits(known);
}

// Descends by the best path's cells, which spares choosing them. Only a checked automorphism counts, so a
// wrong guess changes nothing. Choosing the best path's own vertices keeps the automorphism sparse.
bool Search::retraces_best() {
  const int mark = refiner_.mark();
  size_t at = trace_length_;
  const auto agrees = [&](uint64_t trace) {
    return refinement_step(refiner_.cell_count(), trace) == best_trace_[at++];
  };
  bool on_track = true;
  for (size_t level = path_.size(); on_track && level < best_path_.size(); ++level) {
    const uint64_t step = best_trace_[at++];
    const auto cell = static_cast<int>((step >> 32) & INT32_MAX);
    on_track = cell < rows_.vertices && step == branching_step(cell, refiner_.cell_sizes()[cell]);
    if (!on_track) break;
    const int same = best_path_[level];
    refiner_.individualize(refiner_.cell_of()[same] == cell ? same : refiner_.lab()[cell]);
    on_track = refiner_.refine(agrees);
  }
  if (on_track && at + 1 == best_trace_.size()) {
    leaf_lab_.resize(rows_.vertices);
    label_piece(effort_, {rows_, {refiner_.lab(), refiner_.cell_sizes()}}, leaf_lab_);
    if (maps_best_onto_leaf()) return true;
  }
  refiner_.backtrack(mark);
  return false;
}

void Search::accept_automorphism() {
  for (int v = 0; v < rows_.vertices; ++v) {
    if (by_vertex_[v] != v) generators_.add_move(v, by_vertex_[v]);
  }
  generators_.end_generator();
  merge_orbits(generators_.size() - 1);
  // This whole branch is an image of the best one.
  while (depth() > shared_with_best_) pop_node();
}

// Leaves the mapping in by_vertex_.
bool Search::maps_best_onto_leaf() {
  std::vector<int>& image = by_vertex_;
  for (int p = 0; p < rows_.vertices; ++p) image[best_lab_[p]] = leaf_lab_[p];
  // An arc that changes has an end that moves. A stale mark is a true arc too, so none need clearing.
  for (int v = 0; v < rows_.vertices; ++v) {
    const int w = image[v];
    if (w == v) continue;
    for (size_t arc = rows_.offsets[w]; arc < rows_.offsets[w + 1]; ++arc)
      arc_marks_[rows_.targets[arc]] = pack_arc(w + 1, rows_.kind(arc));
    for (size_t arc = rows_.offsets[v]; arc < rows_.offsets[v + 1]; ++arc) {
      if (arc_marks_[image[rows_.targets[arc]]] != pack_arc(w + 1, rows_.kind(arc))) return false;
    }
  }
  return true;
}

void Search::merge_orbits(size_t first_generator) {
  for (size_t i = generators_.begin_of(first_generator); i < generators_.points.size(); ++i)
    orbits_.unite(generators_.points[i], generators_.images[i]);
}

}  // namespace cellsplit
