// Individualization and refinement with one vector lane for each vertex.
//
// Refinement compares short hashes, so it may stop before the partition is equitable. That only leaves more
// to the search, whose leaves are compared as whole graphs.
#include "cpu/small_canon.hpp"

#include <algorithm>
#include <bit>

namespace cellsplit {
namespace {

using VertexSet = unsigned;
using ByVertex = std::array<int16_t, kMostSmallVertices>;
using Permutation = std::array<uint8_t, kMostSmallVertices>;

// Two halves, because 128 bits is the width that every processor has.
using Half = int16_t __attribute__((vector_size(16)));
using UnsignedHalf = uint16_t __attribute__((vector_size(16)));
struct Lanes {
  UnsignedHalf low, high;
};

constexpr int kSignatureBits = 11;  // with a cell's four bits, a positive int16_t

// What a neighbor adds to a signature, by its cell. The first makes the first round sort by degree.
constexpr std::array<uint16_t, kMostSmallVertices> kCellWeights = {
    1, 1187, 431, 1709, 853, 239, 1493, 659, 1951, 97, 1061, 1601, 557, 1319, 773, 1847};

constexpr Lanes kVertexBits = {{1, 2, 4, 8, 16, 32, 64, 128},
                               {256, 512, 1024, 2048, 4096, 8192, 16384, 32768}};

// A cell is named by its start position.
struct Partition {
  ByVertex cells{};
  unsigned starts = 1;  // a bit for each cell
};

struct Leaf {
  SmallGraph graph;
  ByVertex positions;
  Permutation path;
};

class SmallSearch {
 public:
  // The large arrays are written before they are read, and clearing them would show in the time.
  explicit SmallSearch(const SmallGraph& graph)  // NOLINT(cppcoreguidelines-pro-type-member-init)
      : graph_(graph), n_(graph.vertices), all_((1U << n_) - 1) {
    for (int v = 0; v < n_; ++v) {
      const uint16_t row = graph.rows[v];
      neighbors_[v] = {UnsignedHalf((kVertexBits.low & row) != 0),
                       UnsignedHalf((kVertexBits.high & row) != 0)};
    }
  }

  const Leaf& run() {
    visit({}, 0, 0);
    return best_;
  }

 private:
  static constexpr int kNoJump = kMostSmallVertices;
  static constexpr int kMostAutomorphisms = 32;

  struct Automorphism {
    Permutation images;
    VertexSet moved;
  };

  // For each vertex, the sum of weight(cell) over its neighbors.
  template <class Weight>
  [[nodiscard]] Lanes sum_over_neighbors(const ByVertex& cells, const Weight& weight) const {
    Lanes sums{};
    for (int v = 0; v < n_; ++v) {
      const uint16_t added = weight(cells[v]);
      sums.low += neighbors_[v].low & added;
      sums.high += neighbors_[v].high & added;
    }
    return sums;
  }

  // Splits each cell by signature, and returns an invariant of the outcome.
  uint32_t split_cells(Partition& partition) const {
    constexpr uint16_t kSignatureMask = (1U << kSignatureBits) - 1;
    const Lanes sums = sum_over_neighbors(partition.cells, [](int cell) { return kCellWeights[cell]; });
    const auto cells = std::bit_cast<Lanes>(partition.cells);
    const Lanes keys = {cells.low << kSignatureBits | (sums.low & kSignatureMask),
                        cells.high << kSignatureBits | (sums.high & kSignatureMask)};
    const auto key_of = std::bit_cast<ByVertex>(keys);
    Lanes ranks{};
    uint32_t invariant = 0;
    for (int v = 0; v < n_; ++v) {
      ranks.low -= UnsignedHalf(Half(keys.low) > key_of[v]);
      ranks.high -= UnsignedHalf(Half(keys.high) > key_of[v]);
      invariant += static_cast<uint32_t>(key_of[v] * key_of[v]);
    }
    partition.cells = std::bit_cast<ByVertex>(ranks);
    for (int v = 0; v < n_; ++v) partition.starts |= 1U << partition.cells[v];
    return invariant;
  }

  [[nodiscard]] bool are_twins(int v, int w) const {
    return ((graph_.rows[v] ^ graph_.rows[w]) & ~(1U << v | 1U << w)) == 0;
  }

  // The start of the first cell that has several vertices.
  static int first_open_cell(const Partition& partition) { return std::countr_one(partition.starts) - 1; }

  [[nodiscard]] VertexSet members(const Partition& partition, int cell) const {
    VertexSet found = 0;
    for (int v = 0; v < n_; ++v) found |= static_cast<VertexSet>(partition.cells[v] == cell) << v;
    return found;
  }

  // Every order of a cell of twins gives the same graphs, so such cells need no search.
  void separate_leading_twins(Partition& partition) const {
    while (partition.starts != all_) {
      int position = first_open_cell(partition);
      const VertexSet cell = members(partition, position);
      for (VertexSet rest = cell & (cell - 1); rest != 0; rest &= rest - 1) {
        if (!are_twins(std::countr_zero(cell), std::countr_zero(rest))) return;
      }
      for (VertexSet rest = cell; rest != 0; rest &= rest - 1, ++position) {
        partition.cells[std::countr_zero(rest)] = static_cast<int16_t>(position);
        partition.starts |= 1U << position;
      }
    }
  }

  uint64_t refine(Partition& partition) const {
    uint32_t invariant = 0;
    for (unsigned before = 0; partition.starts != before && partition.starts != all_;) {
      before = partition.starts;
      invariant = split_cells(partition);
    }
    separate_leading_twins(partition);
    return uint64_t{partition.starts} << 32 | invariant;
  }

  // Returns the depth at which the search goes on, if an automorphism shows that the levels below it are
  // done.
  int visit_leaf(const ByVertex& positions, int depth) {
    const auto rows = std::bit_cast<decltype(SmallGraph::rows)>(
        sum_over_neighbors(positions, [](int position) { return static_cast<uint16_t>(1U << position); }));
    SmallGraph relabeled{.vertices = n_};
    for (int v = 0; v < n_; ++v) relabeled.rows[positions[v]] = rows[v];
    if (!has_best_ || relabeled.rows > best_.graph.rows) {
      best_ = {relabeled, positions, path_};
      has_best_ = true;
    } else if (relabeled.rows == best_.graph.rows) {
      keep_automorphism(positions);
      return static_cast<int>(std::mismatch(path_.begin(), path_.begin() + depth, best_.path.begin()).first -
                              path_.begin());
    }
    return kNoJump;
  }

  void keep_automorphism(const ByVertex& positions) {
    Permutation vertex_at{};
    for (int v = 0; v < n_; ++v) vertex_at[best_.positions[v]] = static_cast<uint8_t>(v);
    Automorphism& kept = automorphisms_[found_++ % kMostAutomorphisms];
    kept.moved = 0;
    for (int v = 0; v < n_; ++v) {
      kept.images[v] = vertex_at[positions[v]];
      kept.moved |= static_cast<VertexSet>(kept.images[v] != v) << v;
    }
  }

  // The images of `vertices` under the known automorphisms that keep `fixed` in place.
  [[nodiscard]] VertexSet orbits_of(VertexSet vertices, VertexSet fixed) const {
    for (VertexSet done = 0; done != vertices;) {
      const int v = std::countr_zero(vertices & ~done);
      done |= 1U << v;
      for (int i = 0; i < std::min(found_, kMostAutomorphisms); ++i) {
        if ((automorphisms_[i].moved & fixed) == 0) vertices |= 1U << automorphisms_[i].images[v];
      }
    }
    return vertices;
  }

  // The best leaf has the greatest invariants along its path, and then the greatest graph.
  int visit(Partition partition, int depth, VertexSet fixed) {
    const uint64_t invariant = refine(partition);
    if (has_best_ && invariant < best_invariants_[depth]) return kNoJump;
    has_best_ = has_best_ && invariant == best_invariants_[depth];
    best_invariants_[depth] = invariant;
    if (partition.starts == all_) return visit_leaf(partition.cells, depth);

    const int start = first_open_cell(partition);
    const VertexSet cell = members(partition, start);
    partition.starts |= 2U << start;
    for (int v = 0; v < n_; ++v)
      partition.cells[v] = static_cast<int16_t>(partition.cells[v] + (cell >> v & 1));
    for (VertexSet tried = 0; tried != cell; tried = orbits_of(tried, fixed) & cell) {
      const int chosen = std::countr_zero(cell & ~tried);
      Partition child = partition;
      --child.cells[chosen];
      path_[depth] = static_cast<uint8_t>(chosen);
      if (const int jump = visit(child, depth + 1, fixed | 1U << chosen); jump < depth) return jump;
      for (VertexSet rest = cell & ~tried; rest != 0; rest &= rest - 1) {
        if (are_twins(chosen, std::countr_zero(rest))) tried |= 1U << std::countr_zero(rest);
      }
    }
    return kNoJump;
  }

  const SmallGraph& graph_;
  int n_;
  VertexSet all_;
  std::array<Lanes, kMostSmallVertices> neighbors_;  // all ones in the lanes of a vertex's neighbors
  Permutation path_{};                               // the vertex chosen at each depth
  bool has_best_ = false;
  Leaf best_;
  std::array<uint64_t, kMostSmallVertices> best_invariants_;
  int found_ = 0;
  std::array<Automorphism, kMostAutomorphisms> automorphisms_;  // the latest ones
};

}  // namespace

SmallGraph canonize_small_graph(const SmallGraph& graph, int* lab) {
  if (graph.vertices == 0) return graph;
  SmallSearch search(graph);
  const Leaf& best = search.run();
  for (int v = 0; v < graph.vertices; ++v) lab[best.positions[v]] = v;
  return best.graph;
}

}  // namespace cellsplit
