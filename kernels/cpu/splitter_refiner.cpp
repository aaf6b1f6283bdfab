#include "cpu/splitter_refiner.hpp"

#include <algorithm>
#include <numeric>

#include "common/hash.hpp"
#include "cpu/sort.hpp"

// Whether a vertex or a cell is met for the first time is unpredictable. So the loops here append without a
// branch: they always write to the end of a list, and advance the end by a condition.

namespace cellsplit {
namespace {

// Terms are summed, since the cells that a splitter meets come in no invariant order.
uint64_t trace_term(int position, int count) {
  const uint64_t product = ((static_cast<uint64_t>(count) << 32) + position) * kGoldenRatio;
  return product ^ (product >> 29);
}

// Mostly there are very few.
void sort_cells(int* cells, int count) {
  constexpr int kInsertionLimit = 6;
  if (count > kInsertionLimit) {
    sort_row(cells, count);
    return;
  }
  for (int end = 1; end < count; ++end) {
    int carried = cells[end];
    for (int& cell : std::span(cells, end)) {
      const int higher = std::max(cell, carried);
      cell = std::min(cell, carried);
      carried = higher;
    }
    cells[end] = carried;
  }
}

}  // namespace

void SplitterRefiner::load(Host& host, const Rows& rows, const int* lab, const int* ptn) {
  const int n = rows.vertices;
  for (HostArray<int>* array :
       {&lab_, &places_, &cell_of_, &sizes_, &counts_, &hit_vertices_, &hit_cells_, &buckets_, &spare_}) {
    array->reset(host, size_t{1} + n);
  }
  trail_.reset(host, n);
  tallies_.reset(host, n);
  if (rows.kinds != nullptr) arcs_.reset(host, rows.arcs + 1);
  queue_.reset(host, n);
  std::ranges::fill(tallies_, Tally{});
  std::ranges::fill(sizes_, 0);

  rows_ = rows;
  large_size_ = n / std::max(1, static_cast<int>(rows.mean_degree()));
  cell_count_ = 0;
  trace_ = 0;
  for (int place = 0, cell = 0; place < n; ++place) {
    const int vertex = lab != nullptr ? lab[place] : place;
    const bool ends = place == n - 1 || (ptn != nullptr && ptn[place] == 0);
    lab_[place] = vertex;
    places_[vertex] = place;
    cell_of_[vertex] = cell;
    counts_[vertex] = ends && place == cell ? kSingleton : 0;
    if (!ends) continue;
    sizes_[cell] = place + 1 - cell;
    cell = place + 1;
    ++cell_count_;
  }
}

void SplitterRefiner::activate_all() {
  for (int cell = 0; cell < rows_.vertices; cell += sizes_[cell]) activate(cell);
}

inline void SplitterRefiner::move(int vertex, int place) {
  const int displaced = lab_[place];
  const int from = places_[vertex];
  lab_[from] = displaced;
  places_[displaced] = from;
  lab_[place] = vertex;
  places_[vertex] = place;
}

// Makes a cell of the positions from `start` on, and clears their counts. The parent's size is left alone.
inline void SplitterRefiner::cut(int parent, int start, int size) {
  trail_[cell_count_++] = {start, parent};
  sizes_[start] = size;
  const int blank = size == 1 ? kSingleton : 0;
  for (int place = start; place < start + size; ++place) {
    const int vertex = lab_[place];
    cell_of_[vertex] = start;
    counts_[vertex] = blank;
  }
}

inline void SplitterRefiner::split_in_two(int cell, int back_size) {
  const int front_size = sizes_[cell] - back_size;
  sizes_[cell] = front_size;
  counts_[lab_[cell]] = front_size == 1 ? kSingleton : 0;
  cut(cell, cell + front_size, back_size);
  const bool back = back_size <= front_size || queue_.holds(cell);
  queue_.push(back ? cell + front_size : cell, back ? back_size : front_size);
}

void SplitterRefiner::individualize(int vertex) {
  const int cell = cell_of_[vertex];
  const int size = sizes_[cell];
  if (size == 1) return;
  move(vertex, cell + size - 1);
  split_in_two(cell, 1);
}

void SplitterRefiner::backtrack(int mark) {
  queue_.clear();
  for (int count = cell_count_; count > mark; --count) {
    const auto [start, parent] = trail_[count - 1];
    const int size = std::exchange(sizes_[start], 0);
    for (int place = start; place < start + size; ++place) cell_of_[lab_[place]] = parent;
    sizes_[parent] += size;
    counts_[lab_[start]] = counts_[lab_[parent]] = 0;
  }
  cell_count_ = std::min(cell_count_, mark);
}

void SplitterRefiner::split_by(int splitter) {
  trace_ = mix(trace_ + kGoldenRatio + splitter);
  if (rows_.kinds != nullptr) {
    split_by_each_kind(splitter);
  } else if (sizes_[splitter] == 1) {
    split_by_vertex(lab_[splitter]);
  } else if (sizes_[splitter] < large_size_) {
    split_by_cell(splitter);
  } else {
    split_by_large_cell(splitter);
  }
}

// Every count is 0 or 1, so none is stored. Arcs to singletons split nothing, but they go into the trace: in
// graphs built from parity constraints, nothing else tells inner nodes of a search apart.
void SplitterRefiner::split_by_vertex(int vertex) {
  uint64_t terms = 0;
  int hit_count = 0;
  for (const int neighbor : row(vertex)) {
    terms += trace_term(cell_of_[neighbor], 1);
    __builtin_prefetch(&places_[neighbor]);
    __builtin_prefetch(&rows_.offsets[neighbor]);
    hit_vertices_[hit_count] = neighbor;
    hit_count += counts_[neighbor] == 0 ? 1 : 0;
  }
  trace_ += terms;
  if (hit_count == 0) return;

  int met = 0;
  for (const int neighbor : std::span(hit_vertices_.data(), hit_count)) {
    const int cell = cell_of_[neighbor];
    const int touched = ++tallies_[cell].touched;
    hit_cells_[met] = cell;
    met += touched == 1 ? 1 : 0;
    move(neighbor, cell + sizes_[cell] - touched);
  }

  int splitting = 0;
  for (const int cell : std::span(hit_cells_.data(), met)) {
    int& touched = tallies_[cell].touched;
    const bool splits = touched < sizes_[cell];
    touched = splits ? touched : 0;
    hit_cells_[splitting] = cell;
    splitting += splits ? 1 : 0;
  }

  sort_cells(hit_cells_.data(), splitting);
  for (const int cell : std::span(hit_cells_.data(), splitting))
    split_in_two(cell, std::exchange(tallies_[cell].touched, 0));
}

// In a large graph each row is a cache miss, and so is the way to it.
template <class Visit>
void SplitterRefiner::for_each_neighbor(int cell, const Visit& visit) {
  constexpr size_t kLookahead = 8;
  const std::span vertices = members(cell);
  for (size_t i = 0; i < vertices.size(); ++i) {
    if (i + (2 * kLookahead) < vertices.size()) {
      __builtin_prefetch(&rows_.offsets[vertices[i + (2 * kLookahead)]]);
      const std::span later = row(vertices[i + kLookahead]);
      __builtin_prefetch(later.data());
      __builtin_prefetch(later.data() + later.size());
    }
    for (const int neighbor : row(vertices[i])) visit(neighbor);
  }
}

// Counts an arc into the vertex, and returns the new number of hit vertices.
inline int SplitterRefiner::hit(int vertex, int hit_count) {
  const int count = counts_[vertex];
  counts_[vertex] = count + 1 + (count >> 31);  // a singleton's stays
  hit_vertices_[hit_count] = vertex;
  return hit_count + (count == 0 ? 1 : 0);
}

void SplitterRefiner::split_by_cell(int splitter) {
  int hit_count = 0;
  for_each_neighbor(splitter, [&](int neighbor) { hit_count = hit(neighbor, hit_count); });
  split_by_counts(hit_count);
}

// Reading every cell costs no more than the counting here, and saves the lists of what was hit.
void SplitterRefiner::split_by_large_cell(int splitter) {
  for_each_neighbor(splitter, [&](int neighbor) { ++counts_[neighbor]; });
  for (int cell = 0, size = 0; cell < rows_.vertices; cell += size) {
    size = sizes_[cell];
    if (size == 1) {
      counts_[lab_[cell]] = kSingleton;
      continue;
    }
    Tally tally{.touched = size, .free_end = cell};
    for (const int vertex : members(cell)) {
      tally.lowest = std::min(tally.lowest, counts_[vertex]);
      tally.highest = std::max(tally.highest, counts_[vertex]);
    }
    trace_ += trace_term(cell, tally.highest);
    if (tally.lowest < tally.highest) {
      split_into_fragments(cell, tally);
    } else if (tally.highest > 0) {
      for (const int vertex : members(cell)) counts_[vertex] = 0;
    }
  }
}

void SplitterRefiner::split_by_each_kind(int splitter) {
  Arc* end = arcs_.data();
  for (const int vertex : members(splitter)) {
    for (size_t arc = rows_.offsets[vertex]; arc < rows_.offsets[vertex + 1]; ++arc) {
      *end = {rows_.kinds[arc], rows_.targets[arc]};
      end += counts_[end->target] == 0 ? 1 : 0;
    }
  }
  if (end != arcs_.data()) split_by_arcs(arcs_.data(), end);
}

// Halves the range of kinds until one is left, so kinds take their turns in ascending order.
void SplitterRefiner::split_by_arcs(Arc* begin, Arc* end) {  // NOLINT(misc-no-recursion): 32 deep at most
  uint32_t lowest = UINT32_MAX;
  uint32_t highest = 0;
  for (const Arc& arc : std::span(begin, end)) {
    lowest = std::min(lowest, arc.kind);
    highest = std::max(highest, arc.kind);
  }
  if (lowest < highest) {
    const uint32_t middle = std::midpoint(lowest, highest);
    Arc* upper = std::partition(begin, end, [&](const Arc& arc) { return arc.kind <= middle; });
    split_by_arcs(begin, upper);
    split_by_arcs(upper, end);
    return;
  }
  trace_ = mix(trace_ + lowest);
  int hit_count = 0;
  for (const Arc& arc : std::span(begin, end)) hit_count = hit(arc.target, hit_count);
  split_by_counts(hit_count);
}

void SplitterRefiner::split_by_counts(int hit_count) {
  const std::span hit_vertices(hit_vertices_.data(), hit_count);
  int met = 0;
  for (const int vertex : hit_vertices) {
    const int cell = cell_of_[vertex];
    const int count = counts_[vertex];
    __builtin_prefetch(&places_[vertex]);
    Tally& tally = tallies_[cell];
    hit_cells_[met] = cell;
    met += tally.touched++ == 0 ? 1 : 0;
    tally.lowest = std::min(tally.lowest, count);
    tally.highest = std::max(tally.highest, count);
  }

  int splitting = 0;
  for (const int cell : std::span(hit_cells_.data(), met)) {
    Tally& tally = tallies_[cell];
    trace_ += trace_term(cell + tally.touched, tally.highest);
    if (tally.touched == sizes_[cell] && tally.lowest == tally.highest) {
      tally = {};
    } else {
      tally.free_end = cell + sizes_[cell];
      hit_cells_[splitting++] = cell;
    }
  }
  if (splitting == 0) {
    for (const int vertex : hit_vertices) counts_[vertex] = 0;
    return;
  }

  for (const int vertex : hit_vertices) {
    Tally& tally = tallies_[cell_of_[vertex]];
    if (tally.free_end != 0) {
      move(vertex, --tally.free_end);
    } else {
      counts_[vertex] = 0;
    }
  }
  sort_cells(hit_cells_.data(), splitting);
  for (const int cell : std::span(hit_cells_.data(), splitting)) {
    const Tally tally = std::exchange(tallies_[cell], {});
    if (tally.lowest == tally.highest) {
      split_in_two(cell, tally.touched);
    } else {
      split_into_fragments(cell, tally);
    }
  }
}

// Sorts the touched vertices of a cell. Afterwards buckets_[count - lowest] is where a count's vertices end.
// No count exceeds the arcs that were read for it, so the buckets cost no more than those did.
void SplitterRefiner::sort_by_count(const Tally& tally) {
  const std::span touched(spare_.data(), tally.touched);
  const std::span buckets(buckets_.data(), tally.highest - tally.lowest + 1);
  std::copy_n(&lab_[tally.free_end], touched.size(), touched.begin());
  std::ranges::fill(buckets, 0);
  for (const int vertex : touched) ++buckets[counts_[vertex] - tally.lowest];
  std::exclusive_scan(buckets.begin(), buckets.end(), buckets.begin(), tally.free_end);
  for (const int vertex : touched) {
    const int place = buckets[std::exchange(counts_[vertex], 0) - tally.lowest]++;
    lab_[place] = vertex;
    places_[vertex] = place;
  }
}

// Untouched vertices come first and keep the cell's name; the others follow by ascending count.
void SplitterRefiner::split_into_fragments(int cell, const Tally& tally) {
  sort_by_count(tally);
  const int first_split = cell_count_;
  int start = tally.free_end > cell ? tally.free_end : buckets_[0];
  sizes_[cell] = start - cell;
  if (sizes_[cell] == 1) counts_[lab_[cell]] = kSingleton;
  int largest = cell;
  for (int count = tally.lowest; count <= tally.highest; ++count) {
    const int size = buckets_[count - tally.lowest] - start;
    if (size == 0) continue;
    trace_ += trace_term(start, ~count);
    cut(cell, start, size);
    if (size > sizes_[largest]) largest = start;
    start += size;
  }

  // The counts in the largest fragment follow from those in the others, unless the whole is still due.
  const int skipped = queue_.holds(cell) ? cell : largest;
  if (cell != skipped) queue_.push(cell, sizes_[cell]);
  for (const Split& split : splits_since(first_split)) {
    if (split.start != skipped) queue_.push(split.start, sizes_[split.start]);
  }
}

}  // namespace cellsplit
