// The mixing functions that cell order and stored hashes depend on. Changing one changes their version.
#pragma once

#include <cstdint>

#include "common/rows.hpp"

namespace cellsplit {

struct Hash128 {
  uint64_t high = 0;
  uint64_t low = 0;

  // Sums commute, so any thread may add any term.
  CELLSPLIT_SHARED void add(Hash128 term) {
    high += term.high;
    low += term.low;
  }
  bool operator==(const Hash128&) const = default;
};

// A bijection with full avalanche: SplitMix64's output function.
CELLSPLIT_SHARED uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15ULL;

// The term of an arc in a sum that identifies a quotient graph.
CELLSPLIT_SHARED Hash128 arc_term(uint32_t from, uint32_t to, uint64_t kind) {
  const uint64_t ends = (uint64_t{from} << 32) | to;
  const uint64_t high = mix(ends + ((kind + 1) * kGoldenRatio));
  return {high, mix(high + ends + kGoldenRatio)};
}

// The term of a vertex in that sum. No arc has this kind.
CELLSPLIT_SHARED Hash128 vertex_term(uint32_t cell) { return arc_term(cell, cell, uint64_t{1} << 32); }

// A vertex's signature is the sum of cell_weight * kind_factor over its arcs into active cells.
class Signatures {
 public:
  Signatures() = default;
  Signatures(int seed, int bits)
      : salt_(mix((seed + 1) * kGoldenRatio)),
        mask_(bits > 0 && bits < 64 ? ~(~uint64_t{0} >> bits) : ~uint64_t{0}) {}

  [[nodiscard]] CELLSPLIT_SHARED uint64_t cell_weight(uint32_t cell) const { return mix(salt_ + cell) | 1; }
  [[nodiscard]] CELLSPLIT_SHARED uint64_t kind_factor(uint32_t kind) const { return mix(~salt_ + kind) | 1; }

  // What an arc adds to its own vertex, given the weight of its target's cell; and the other way around.
  [[nodiscard]] CELLSPLIT_SHARED uint64_t pulled(uint64_t weight, const Rows& rows, size_t arc) const {
    return rows.kinds != nullptr ? weight * kind_factor(rows.kinds[arc]) : weight;
  }
  [[nodiscard]] CELLSPLIT_SHARED uint64_t pushed(uint64_t weight, const Rows& rows, size_t arc) const {
    return rows.kinds != nullptr ? weight * kind_factor(reverse_kind(rows.kinds[arc])) : weight;
  }

  // What a touched vertex is sorted by. Untouched vertices have the key 0, and so come first.
  [[nodiscard]] CELLSPLIT_SHARED uint64_t key(uint64_t signature) const { return (signature & mask_) | 1; }

 private:
  uint64_t salt_ = 0;
  uint64_t mask_ = 0;
};

}  // namespace cellsplit
