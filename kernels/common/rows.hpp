#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#ifdef __CUDACC__
#define CELLSPLIT_SHARED __host__ __device__ inline
#else
#define CELLSPLIT_SHARED inline
#endif

namespace cellsplit {

// The caller's graph, unchecked. See cellsplit_graph_view.
struct GraphView {
  int vertices = 0;
  bool directed = false;
  const size_t* starts = nullptr;
  const int* degrees = nullptr;
  const int* neighbors = nullptr;
  const uint64_t* labels = nullptr;
  const uint64_t* colors = nullptr;
};

// An arc's kind has a class in its high bits. If the arc and its reverse differ, bit 1 is set and bit 0 tells
// them apart.
constexpr uint32_t make_kind(uint32_t kind_class, bool is_one_way, bool is_reverse) {
  return (kind_class << 2) | (is_one_way ? 2 + static_cast<uint32_t>(is_reverse) : 0);
}
constexpr uint32_t reverse_kind(uint32_t kind) { return kind ^ ((kind >> 1) & 1); }
constexpr size_t kMostKindClasses = size_t{1} << 30;

// Checked adjacency without gaps, in host or device memory. Each row ascends.
struct Rows {
  int vertices = 0;
  int max_degree = 0;
  size_t arcs = 0;
  const size_t* offsets = nullptr;  // vertices + 1 of them
  const int* targets = nullptr;
  const uint32_t* kinds = nullptr;  // one for each arc, or null when all arcs are alike
  uint32_t kind_count = 1;          // how many different kinds occur

  [[nodiscard]] CELLSPLIT_SHARED int degree(size_t v) const {
    return static_cast<int>(offsets[v + 1] - offsets[v]);
  }
  [[nodiscard]] std::span<const int> row(size_t v) const {
    return {targets + offsets[v], targets + offsets[v + 1]};
  }
  [[nodiscard]] CELLSPLIT_SHARED uint32_t kind(size_t arc) const { return kinds != nullptr ? kinds[arc] : 0; }
  [[nodiscard]] CELLSPLIT_SHARED size_t mean_degree() const { return vertices > 0 ? arcs / vertices : 0; }
};

}  // namespace cellsplit
