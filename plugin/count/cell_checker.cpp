#include "count/cell_checker.hpp"

#include <algorithm>

namespace cellsplit {
namespace {

// Explains why lab[place], of cell `k`, was refused.
[[noreturn]] void refuse(const int* lab, std::span<const LabRange> cells, size_t k, int place, int vertices) {
  const int v = lab[place];
  for (size_t earlier = 0; earlier <= k; ++earlier) {
    const int* end = lab + (earlier < k ? cells[earlier].end : place);
    const auto first = std::find(lab + cells[earlier].begin, end, v) - lab;
    if (lab + first == end) continue;
    if (first == place)
      fail(Status::invalid_argument, "cells ", earlier, " and ", k, " overlap at lab[", place, "]");
    fail(Status::invalid_argument, "lab[", place, "] repeats the vertex ", v, " of lab[", first, "]");
  }
  fail(Status::invalid_argument, "lab[", place, "] is ", v, ", which is out of range for ", vertices,
       " vertices");
}

}  // namespace

Coverage check_ranges(std::span<const LabRange> cells, int vertices) {
  Coverage all{{vertices, 0}, 0};
  for (size_t k = 0; k < cells.size(); ++k) {
    const auto [begin, end] = cells[k];
    if (begin < 0 || begin > end || end > vertices) {
      fail(Status::invalid_argument, "cell ", k, " is lab[", begin, "..", end,
           "), which is not a range within 0..", vertices);
    }
    if (begin < end)
      all = {{std::min(all.hull.begin, begin), std::max(all.hull.end, end)}, all.members + (end - begin)};
  }
  return all.members > 0 ? all : Coverage{};
}

void CellChecker::check(const int* lab, std::span<const LabRange> cells, int vertices) {
  if (seen_.reset(host_, (vertices / 64) + 1)) std::ranges::fill(seen_, 0);
  uint64_t* seen = seen_.data();
  for (size_t k = 0; k < cells.size(); ++k) {
    for (int i = cells[k].begin; i < cells[k].end; ++i) {
      const unsigned v = lab[i];
      const uint64_t bit = uint64_t{1} << (v % 64);
      if (v >= static_cast<unsigned>(vertices) || (seen[v / 64] & bit) != 0) {
        std::ranges::fill(seen_, 0);
        refuse(lab, cells, k, i, vertices);
      }
      seen[v / 64] |= bit;
    }
  }
  for (const auto [begin, end] : cells) {
    for (int i = begin; i < end; ++i) seen[static_cast<unsigned>(lab[i]) / 64] = 0;
  }
}

}  // namespace cellsplit
