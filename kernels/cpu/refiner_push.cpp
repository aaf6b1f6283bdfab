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

size_t HostRefiner::count_active_arcs() {
  size_t arcs = 0;
  for (const int start : active_cells()) {
    for (const int v : partition_.members(start)) arcs += rows_.degree(v);
  }
  return arcs;
}

// Calls visit(first arc, end arc, the weight of the row's cell) on the row of each active vertex.
template <class Visit>
void HostRefiner::for_each_active_row(Signatures signatures, const Visit& visit) {
  const size_t* offsets = rows_.offsets;
  const size_t count = active_vertices_;
  if (!partition_.misses_cache() || count <= 2 * kAhead) {
    for (const int start : active_cells()) {
      const uint64_t weight = signatures.cell_weight(start);
      for (const int v : partition_.members(start)) visit(offsets[v], offsets[v + 1], weight);
    }
    return;
  }

  // A flat list lets the loads of later rows start early.
  Source* source = sources_.data();
  for (const int start : active_cells()) {
    for (const int v : partition_.members(start)) *source++ = {offsets[v], rows_.degree(v), start};
  }
  for (size_t i = 0; i < count; ++i) {
    if (i + (2 * kAhead) < count) {
      __builtin_prefetch(rows_.targets + sources_[i + (2 * kAhead)].begin);
      const Source& next = sources_[i + kAhead];
      for (const int v : std::span(rows_.targets + next.begin, std::min<size_t>(next.length, kAhead))) {
        __builtin_prefetch(&partition_.vertices[v]);
        __builtin_prefetch(&weights_[v]);
      }
    }
    const auto [begin, length, cell] = sources_[i];
    visit(begin, begin + length, signatures.cell_weight(cell));
  }
}

// Sums the signatures of the touched vertices in weights_, and lists them.
std::span<const int> HostRefiner::push_signatures(Signatures signatures) {
  const Rows rows = rows_;
  HostPartition::Vertex* vertices = partition_.vertices.data();
  uint64_t* sums = weights_.data();
  int* touched = touched_.data();
  size_t count = 0;
  // A guessed branch shortens a tiny round's one chain of loads. Larger rounds would guess wrong too often.
  const bool is_tiny = std::cmp_less_equal(active_vertices_, kAhead);
  for_each_active_row(signatures, [&](size_t begin, size_t end, uint64_t cell_weight) {
    for (size_t arc = begin; arc < end; ++arc) {
      const auto v = static_cast<uint32_t>(rows.targets[arc]);
      __builtin_prefetch(&rows.offsets[v]);  // it may be active next
      const uint64_t weight = signatures.pushed(cell_weight, rows, arc);
      const int place = vertices[v].place;
      if (is_tiny && place < 0) {
        sums[v] += weight;
        continue;
      }
      const int64_t seen = is_tiny ? 0 : int64_t{place} >> 63;
      vertices[v].place = place | kTouched;
      sums[v] = (sums[v] & seen) + weight;
      touched[count] = static_cast<int>(v);
      count += 1 + seen;
    }
  });
  return {touched, count};
}

// Gives each touched vertex an entry at the end of its cell.
void HostRefiner::group_touched(Signatures signatures, std::span<const int> touched) {
  TouchedCell* next_cell = touched_cells_.data();
  for (const int v : touched) {
    partition_.vertices[v].place &= ~kTouched;
    const uint32_t start = partition_.vertices[v].cell;
    HostPartition::Cell& cell = partition_.cells[start];
    next_cell->start = static_cast<int>(start);
    if (cell.touched == 0) ++next_cell;
    Keyed& entry = entries_[start + cell.size - ++cell.touched];
    entry.key = signatures.key(weights_[v]);
    entry.vertex = v;
  }
  touched_cell_count_ = next_cell - touched_cells_.data();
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

void HostRefiner::push_round(const Signatures& signatures) {
  const std::span touched = push_signatures(signatures);
  // Tiny rounds wait for memory, so the next one's rows start loading while this one splits.
  if (touched.size() <= kAhead) {
    for (const int v : touched) __builtin_prefetch(rows_.targets + rows_.offsets[v]);
  }
  group_touched(signatures, touched);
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
  finish_round(tally);
}

}  // namespace cellsplit
