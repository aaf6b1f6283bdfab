// A round for a small frontier. Its cost follows the active cells' arcs, not the size of any other cell.

#include <climits>

#include "cpu/refiner.hpp"

namespace cellsplit {
namespace {

// How many items ahead a loop starts the loads that will miss the cache.
constexpr size_t kAhead = 8;

// Set in the place of a touched vertex. A singleton has it already, and so is never listed as touched.
constexpr int kTouched = INT_MIN;
static_assert((HostPartition::kSingleton | kTouched) == HostPartition::kSingleton);

}  // namespace

size_t HostRefiner::list_sources() {
  if (!active_are_listed_) list_active_cells();
  Source* source = sources_.data();
  size_t arcs = 0;
  for (const int start : std::span(active_cells_.data(), active_cell_count_)) {
    for (const int v : std::span(&partition_.lab[start], partition_.cells[start].size)) {
      const int degree = rows_.degree(v);
      *source++ = {rows_.offsets[v], degree, start};
      arcs += degree;
    }
  }
  return arcs;
}

// Lists the touched vertices, sums their signatures in weights_, and returns how many there are. No branch
// depends on what an arc finds.
template <bool kMissesCache>
size_t HostRefiner::push_signatures(Signatures signatures) {
  const Rows rows = rows_;
  HostPartition::Vertex* vertices = partition_.vertices.data();
  uint64_t* sums = weights_.data();
  int* touched = touched_.data();
  const auto prefetch_target = [&](size_t arc) {
    __builtin_prefetch(&vertices[rows.targets[arc]]);
    __builtin_prefetch(&sums[rows.targets[arc]]);
  };
  const size_t count = active_vertices_;
  for (size_t i = 0; i < count; ++i) {
    if (kMissesCache && i + (2 * kAhead) < count) {
      __builtin_prefetch(rows.targets + sources_[i + (2 * kAhead)].begin);
      const Source& next = sources_[i + kAhead];
      for (size_t k = 0; k < std::min<size_t>(next.length, kAhead); ++k) prefetch_target(next.begin + k);
    }
    const Source source = sources_[i];
    const uint64_t cell_weight = signatures.cell_weight(source.cell);
    for (size_t arc = source.begin, end = arc + source.length; arc < end; ++arc) {
      const int v = rows.targets[arc];
      if (kMissesCache) __builtin_prefetch(&rows.offsets[v]);  // it may be a source next
      const int place = vertices[v].place;
      const auto if_seen = static_cast<uint64_t>(int64_t{place} >> 63);
      vertices[v].place = place | kTouched;
      sums[v] = (sums[v] & if_seen) + signatures.pushed(cell_weight, rows, arc);
      *touched = v;
      touched += 1 + if_seen;
    }
  }
  return touched - touched_.data();
}

// Gives each touched vertex an entry at the end of its cell.
void HostRefiner::group_touched(Signatures signatures, size_t touched) {
  size_t cell_count = 0;
  for (const int v : std::span(touched_.data(), touched)) {
    partition_.vertices[v].place &= ~kTouched;
    const int start = partition_.vertices[v].cell;
    HostPartition::Cell& cell = partition_.cells[start];
    touched_cells_[cell_count].start = start;
    cell_count += static_cast<size_t>(cell.touched == 0);
    Keyed& entry = entries_[start + cell.size - ++cell.touched];
    entry.key = signatures.key(weights_[v]);
    entry.vertex = v;
  }
  touched_cell_count_ = cell_count;
}

// Moves the vertices of a cell's tail to where the touched ones are.
void HostRefiner::clear_tail(TouchedCell cell) {
  for (int p = cell.tail; p < cell.end; ++p) {
    const int hole = partition_.vertices[entries_[p].vertex].place;
    const int v = partition_.lab[p];
    partition_.lab[hole] = v;
    partition_.vertices[v].place = hole;
  }
  if (cell.tail == cell.start + 1)
    partition_.vertices[partition_.lab[cell.start]].place = HostPartition::kSingleton;
}

HostRefiner::Tally HostRefiner::push_round(const Signatures& signatures) {
  group_touched(signatures, partition_.misses_cache() ? push_signatures<true>(signatures)
                                                      : push_signatures<false>(signatures));
  Tally tally;
  size_t active_count = 0;
  for (TouchedCell& each : std::span(touched_cells_.data(), touched_cell_count_)) {
    HostPartition::Cell& record = partition_.cells[each.start];
    const int end = each.start + record.size;
    const TouchedCell cell{each.start, end - std::exchange(record.touched, 0), end};
    each = cell;
    const bool keys_differ = !keys_are_equal(&entries_[cell.tail], end - cell.tail);
    if (cell.tail > cell.start) {
      clear_tail(cell);
    } else if (!keys_differ) {
      continue;
    }
    if (keys_differ) sort_by_key(&entries_[cell.tail], spare_.data(), end - cell.tail);
    cut(cell, tally, [&](int start) { active_cells_[active_count++] = start; });
  }
  active_cell_count_ = active_count;
  return tally;
}

}  // namespace cellsplit
