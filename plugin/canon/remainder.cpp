#include "canon/remainder.hpp"

#include <algorithm>
#include <optional>

#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

// The kind that more than half of `capacity` possible arcs have, by Boyer and Moore's vote.
std::optional<uint32_t> dominant_kind(std::span<const uint64_t> arcs, size_t capacity) {
  if (2 * arcs.size() <= capacity) return std::nullopt;
  uint32_t leader = 0;
  int lead = 0;
  for (const uint64_t arc : arcs) {
    if (lead == 0) leader = kind_of(arc);
    lead += kind_of(arc) == leader ? 1 : -1;
  }
  const size_t votes = std::ranges::count(arcs, leader, kind_of);
  return 2 * votes > capacity ? std::optional(leader) : std::nullopt;
}

}  // namespace

// Each load on the way to a neighbor's record starts at its own distance. Inlined, because the compiler drops
// a call that only prefetches.
[[gnu::always_inline]] inline void Remainder::prefetch_ahead(const Rows& rows, size_t v, size_t end) const {
  constexpr size_t kStep = 4;
  constexpr size_t kShortRow = 8;
  if (v + (4 * kStep) >= end) return;
  const auto original = [&](size_t steps) { return vertices_[v + (steps * kStep)].original; };
  const auto row = [&](size_t steps) {
    return rows.row(original(steps)).first(std::min<size_t>(kShortRow, rows.degree(original(steps))));
  };
  __builtin_prefetch(&rows.offsets[original(4)]);
  __builtin_prefetch(rows.targets + rows.offsets[original(3)]);
  for (const int w : row(2)) __builtin_prefetch(&numbers_[w]);
  for (const int w : row(1)) __builtin_prefetch(&vertices_[std::max(0, numbers_[w])]);
}

Remainder::Remainder(Host& host, const Piece& piece) {
  number_vertices(host, piece);
  const bool misses_cache = piece.rows.vertices > 1 << 15;
  parallel_ranges(host, vertices_.size(), row_grain(piece.rows.mean_degree()) / 4 + 1,
                  [&](size_t begin, size_t end, int /*worker*/) {
    std::vector<uint64_t> live_arcs;
    for (size_t v = begin; v < end; ++v) {
      if (misses_cache) prefetch_ahead(piece.rows, v, end);
      const bool like_an_isolated_one =
          v > begin && vertices_[v - 1].cell == vertices_[v].cell && vertices_[v - 1].degree == 0;
      if (!like_an_isolated_one) reduce_row(piece, static_cast<int>(v), live_arcs);
    }
  });
}

void Remainder::number_vertices(Host& host, const Piece& piece) {
  const Rows& rows = piece.rows;
  const Cells& cells = piece.cells;
  std::vector<Vertex> firsts;  // of each live cell, with the full degree
  int count = 0;
  size_t room = 0;
  for (int start = 0; start < rows.vertices; ++start) {
    const int size = cells.sizes[start];
    if (size == 1) continue;
    firsts.push_back(
        {.position = start, .cell = count, .degree = rows.degree(cells.lab[start]), .offset = room});
    room += static_cast<size_t>(size) * firsts.back().degree;
    count += size;
    start += size - 1;
  }
  if (count == 0) return;
  vertices_.reset(host, count);
  arcs_.reset(host, room);
  numbers_.reset(host, rows.vertices);
  parallel_for(host, rows.vertices, kLightGrain, [&](size_t v) { numbers_[v] = -1; });
  parallel_for(host, firsts.size(), kLightGrain / 8, [&](size_t cell) {
    const Vertex& first = firsts[cell];
    for (int i = 0; i < cells.sizes[first.position]; ++i) {
      const int original = cells.lab[first.position + i];
      numbers_[original] = first.cell + i;
      vertices_[first.cell + i] = {original, first.position + i, first.cell, 0,
                                   first.offset + (static_cast<size_t>(i) * first.degree)};
    }
  });
}

void Remainder::reduce_row(const Piece& piece, int v, std::vector<uint64_t>& live_arcs) {
  const auto& [rows, cells] = piece;
  Vertex& vertex = vertices_[v];
  live_arcs.clear();
  for (size_t arc = rows.offsets[vertex.original]; arc < rows.offsets[vertex.original + 1]; ++arc) {
    const int target = numbers_[rows.targets[arc]];
    if (target >= 0) live_arcs.push_back(pack_arc(target, rows.kind(arc)));
  }
  if (!std::ranges::is_sorted(live_arcs)) std::ranges::sort(live_arcs);

  uint64_t* out = arcs_.data() + vertex.offset;
  for (auto next = live_arcs.begin(); next != live_arcs.end();) {
    const int first = vertices_[target_of(*next)].cell;
    const int size = cells.sizes[vertices_[first].position];
    const auto end =
        std::find_if(next, live_arcs.end(), [&](uint64_t arc) { return target_of(arc) >= first + size; });
    const auto dominant = dominant_kind({next, end}, first == vertex.cell ? size - 1 : size);
    if (!dominant) out = std::copy(next, end, out);
    for (int target = first; dominant && target < first + size; ++target) {
      if (next == end || target_of(*next) != target) {
        if (target != v) *out++ = pack_arc(target, *dominant);
      } else if (const uint64_t arc = *next++; kind_of(arc) != *dominant) {
        *out++ = arc;
      }
    }
    next = end;
  }
  vertex.degree = static_cast<int>(out - (arcs_.data() + vertex.offset));
}

}  // namespace cellsplit
