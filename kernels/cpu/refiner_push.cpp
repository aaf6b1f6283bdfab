// A round for a small frontier. Its cost follows the active cells' arcs, not the size of any other cell.

#include "cpu/refiner.hpp"

namespace cellsplit {
namespace {

// How many items ahead a loop starts the loads that will miss the cache.
constexpr size_t kAhead = 8;

// While a vertex is touched, its place holds its index among the touched. This maps either to the other.
constexpr int flip_touched(int value) { return HostPartition::kSingleton - 1 - value; }

constexpr int kHole = -1;

}  // namespace

size_t HostRefiner::list_sources() {
  list_active_cells();
  Source* source = sources_.data();
  for (size_t i = 0; i < active_cell_count_; ++i) {
    const int start = active_cells_[i];
    for (int p = start, end = start + partition_.cells[start].size; p < end; ++p)
      *source++ = {.length = partition_.lab[p], .cell = start};
  }
  // In a loop of its own, without branches, these loads overlap.
  size_t arcs = 0;
  for (Source& each : std::span(sources_.data(), source)) {
    const int v = each.length;
    each.begin = rows_.offsets[v];
    each.length = rows_.degree(v);
    arcs += each.length;
  }
  return arcs;
}

// Lists the touched vertices in spare_, with their signatures and positions, and returns how many there are.
size_t HostRefiner::push_signatures(const Signatures& signatures) {
  const Rows rows = rows_;
  HostPartition::Vertex* vertices = partition_.vertices.data();
  Keyed* touched = spare_.data();
  const size_t count = active_vertices_;
  int touched_count = 0;
  for (size_t i = 0; i < count; ++i) {
    if (i + (2 * kAhead) < count) {
      __builtin_prefetch(rows.targets + sources_[i + (2 * kAhead)].begin);
      const Source& next = sources_[i + kAhead];
      for (size_t k = 0; k < std::min<size_t>(next.length, kAhead); ++k)
        __builtin_prefetch(&vertices[rows.targets[next.begin + k]]);
    }
    const Source source = sources_[i];
    const uint64_t cell_weight = signatures.cell_weight(source.cell);
    for (size_t arc = source.begin, end = arc + source.length; arc < end; ++arc) {
      if (arc + (2 * kAhead) < end) __builtin_prefetch(&vertices[rows.targets[arc + (2 * kAhead)]]);
      const int v = rows.targets[arc];
      int& place = vertices[v].place;
      if (place == HostPartition::kSingleton) continue;
      const uint64_t weight = signatures.pushed(cell_weight, rows, arc);
      if (place < 0) {
        touched[flip_touched(place)].key += weight;
        continue;
      }
      __builtin_prefetch(&rows.offsets[v]);  // it is likely to be a source next
      __builtin_prefetch(&partition_.lab[place]);
      __builtin_prefetch(&partition_.cells[vertices[v].cell]);
      touched[touched_count] = {weight, v, place};
      place = flip_touched(touched_count++);
    }
  }
  return touched_count;
}

// Gives each touched vertex an entry at the end of its cell, and leaves a hole in `lab` where it was.
void HostRefiner::group_touched(const Signatures& signatures, size_t touched) {
  size_t cell_count = 0;
  for (const auto& [signature, v, place] : std::span(spare_.data(), touched)) {
    const int start = partition_.vertices[v].cell;
    HostPartition::Cell& cell = partition_.cells[start];
    touched_cells_[cell_count].start = start;
    cell_count += static_cast<size_t>(cell.touched == 0);
    entries_[start + cell.size - ++cell.touched] = {signatures.key(signature), v, place};
    partition_.lab[place] = kHole;
  }
  touched_cell_count_ = cell_count;
}

// Moves the untouched vertices of a cell's tail into the holes before it.
void HostRefiner::clear_tail(TouchedCell cell) {
  if (cell.tail == cell.start) return;
  int next = cell.tail;
  for (int p = cell.tail; p < cell.end; ++p) {
    const int v = partition_.lab[p];
    if (v == kHole) continue;
    while (entries_[next].extra >= cell.tail) ++next;
    const int hole = entries_[next++].extra;
    partition_.lab[hole] = v;
    partition_.vertices[v].place = hole;
  }
  if (cell.tail == cell.start + 1)
    partition_.vertices[partition_.lab[cell.start]].place = HostPartition::kSingleton;
}

HostRefiner::Tally HostRefiner::push_round(const Signatures& signatures) {
  group_touched(signatures, push_signatures(signatures));
  Tally tally;
  size_t active_count = 0;
  for (TouchedCell& cell : std::span(touched_cells_.data(), touched_cell_count_)) {
    HostPartition::Cell& record = partition_.cells[cell.start];
    cell.end = cell.start + record.size;
    cell.tail = cell.end - std::exchange(record.touched, 0);
    clear_tail(cell);
    sort_by_key(&entries_[cell.tail], spare_.data(), cell.end - cell.tail);
    cut(cell, tally, [&](int start) { active_cells_[active_count++] = start; });
    for (int p = cell.tail; p < cell.end; ++p) settle(p);
  }
  active_cell_count_ = active_count;
  return tally;
}

}  // namespace cellsplit
