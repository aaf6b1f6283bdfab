#include "cpu/refiner.hpp"

#include <algorithm>

#include "cpu/parallel.hpp"

namespace cellsplit {

void HostRefiner::load(const Rows& rows, const PartitionInput& input, bool remember) {
  const size_t n = rows.vertices;
  rows_ = rows;
  partition_.load(host_, rows.vertices, input.lab, input.ptn, active_cells_);
  active_flags_.reset(host_, n);
  live_flags_.reset(host_, n);
  entries_.reset(host_, n);
  spare_.reset(host_, n);
  sources_.reset(host_, n);
  weights_.reset(host_, n);
  touched_.reset(host_, n + 1);
  touched_cells_.reset(host_, (n / 2) + 1);
  remembered_.reset(host_, remember ? n : 0);
  std::ranges::fill(active_flags_, 0);
  std::ranges::fill(live_flags_, 0);
  parallel_for(host_, remembered_.size(), kLightGrain,
               [&](size_t v) { remembered_[v] = partition_.vertices[v].cell; });

  touched_cell_count_ = 0;
  is_proven_equitable_ = false;
  live_degree_ = static_cast<double>(rows.mean_degree()) + 1;
  active_are_listed_ = true;
  active_cell_count_ = partition_.cell_count;
  active_vertices_ = rows.vertices;
  if (input.active != nullptr) {
    const auto is_idle = [&](int start) { return input.active[start] == 0; };
    active_cell_count_ =
        static_cast<int>(std::remove_if(active_cells_.begin(), &active_cells_[active_cell_count_], is_idle) -
                         active_cells_.begin());
    active_vertices_ = 0;
    for (const int start : active_cells()) active_vertices_ += partition_.cells[start].size;
  }
  if (partition_.live_vertices == 0) active_vertices_ = 0;
}

int HostRefiner::advance(const Signatures& signatures, Stint& stint) {
  const auto work_per_vertex = static_cast<int64_t>(rows_.mean_degree() + 1);
  int splitting_rounds = 0;
  while (active_vertices_ > 0 &&
         stint.admits(degrees_suffice() ? partition_.n / 4 : active_vertices_ * work_per_vertex)) {
    const int cells_before = partition_.cell_count;
    run_round(signatures);
    splitting_rounds += static_cast<int>(partition_.cell_count > cells_before);
  }
  return splitting_rounds;
}

void HostRefiner::run_round(const Signatures& signatures) {
  if (!remembered_.empty()) {
    for (const TouchedCell& cell : touched_cells()) {
      parallel_for(host_, cell.end - cell.tail, kLightGrain, [&](size_t i) {
        const int v = partition_.lab[cell.tail + i];
        remembered_[v] = partition_.vertices[v].cell;
      });
    }
  }
  if (degrees_suffice()) {
    degree_round(signatures);
  } else if (is_settled_early()) {
    std::ranges::fill(active_flags_, 0);
    finish_round({});
  } else if (should_pull()) {
    pull_round(signatures);
  } else {
    push_round(signatures);
  }
}

// Two cells are often final, as in a biregular graph. The check, which is due at the end anyway, then saves a
// round that may touch every vertex.
bool HostRefiner::is_settled_early() {
  return partition_.cell_count == 2 && most_active_arcs() >= partition_.lab.size() / 2 &&
         remembered_.empty() && is_equitable();
}

bool HostRefiner::should_pull() {
  if (host_.tuning.gather != Gather::automatic) return host_.tuning.gather == Gather::pull;
  constexpr size_t kAlwaysPush = 32;
  const size_t most_arcs = most_active_arcs();
  if (most_arcs < kAlwaysPush || !pull_is_cheaper(static_cast<double>(most_arcs))) return false;
  // Counting the arcs of a large frontier costs more than a wrong guess, of which a run can make only few.
  if (active_vertices_ >= partition_.n / 4)
    return pull_is_cheaper(static_cast<double>(rows_.arcs) * active_vertices_ / partition_.n);
  const size_t arcs = count_active_arcs();
  return arcs >= kAlwaysPush && pull_is_cheaper(static_cast<double>(arcs));
}

bool HostRefiner::pull_is_cheaper(double arcs) const {
  // Rough nanoseconds in the cache. Beyond it a push, which writes all over memory, slows down more.
  const double n = partition_.n;
  const double live = partition_.live_vertices;
  const double touched = live * arcs / (arcs + n);
  const double push = ((12.0 * active_cell_count_) + (3.0 * active_vertices_) + (2 * arcs) + (6 * touched)) *
                      (partition_.misses_cache() ? 1.7 : 1);
  const double pull = (2.8 * n) + (live * (4 + (0.3 * live_degree_)));
  const double threads = std::clamp(n / kLightGrain, 1.0, static_cast<double>(host_.threads));
  return pull < push * threads;
}

void HostRefiner::touch_everything() {
  touched_cells_[0] = {0, 0, partition_.n};
  touched_cell_count_ = 1;
}

void HostRefiner::list_active_cells() {
  active_are_listed_ = true;
  parallel_scan(host_, active_flags_.size(), [&](size_t p) { return active_flags_[p]; },
                [&](size_t p, uint64_t before) {
    if (active_flags_[p] != 0) active_cells_[before] = static_cast<int>(p);
  });
  std::ranges::fill(active_flags_, 0);
}

void HostRefiner::flag_active_cells() {
  if (!active_are_listed_) return;
  for (const int start : active_cells()) active_flags_[start] = 1;
  active_are_listed_ = false;
}

void HostRefiner::activate_all() {
  for (int p = 0; p < partition_.n; ++p)
    active_flags_[p] = static_cast<uint8_t>(partition_.cells[p].size > 0);
  active_are_listed_ = false;
  active_cell_count_ = partition_.cell_count;
  active_vertices_ = partition_.n;
}

bool HostRefiner::is_equitable() {
  if (!is_proven_equitable_)
    is_proven_equitable_ = comparer_.cells_agree(host_, rows_, partition_, nullptr, 0, partition_.n);
  return is_proven_equitable_;
}

bool HostRefiner::last_round_was_exact() {
  return std::ranges::all_of(touched_cells(), [&](const TouchedCell& cell) {
    return comparer_.cells_agree(host_, rows_, partition_, remembered_.data(), cell.tail, cell.end);
  });
}

Hash128 HostRefiner::quotient_sum(bool remembered) {
  return parallel_hash_sum(host_, partition_.n, row_grain(rows_.mean_degree()), [&](size_t v, Hash128& sum) {
    const int cell = partition_.vertices[v].cell;
    sum.add(vertex_term(cell));
    for (size_t arc = rows_.offsets[v]; arc < rows_.offsets[v + 1]; ++arc) {
      const int target = rows_.targets[arc];
      sum.add(arc_term(cell, remembered ? remembered_[target] : partition_.vertices[target].cell,
                       rows_.kind(arc)));
    }
  });
}

void HostRefiner::store(const PartitionOutput& output) {
  partition_.store(host_, output);
  if (output.active == nullptr) return;
  flag_active_cells();
  std::ranges::copy(active_flags_, output.active);
}

}  // namespace cellsplit
