#include "cpu/small_graph.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>

namespace cellsplit {
namespace {

constexpr int kByteBits = 8;

// The set bits of each byte. Copying whole lists spares a loop whose length the processor cannot guess.
struct BitLists {
  std::array<std::array<int, kByteBits>, 256> positions{};
  std::array<uint8_t, 256> sizes{};
};

constexpr BitLists kBitLists = [] {
  BitLists lists;
  for (size_t byte = 0; byte < lists.sizes.size(); ++byte) {
    for (int bit = 0; bit < kByteBits; ++bit) {
      if ((byte >> bit & 1) != 0) lists.positions[byte][lists.sizes[byte]++] = bit;
    }
  }
  return lists;
}();

size_t count_bits(unsigned row) { return kBitLists.sizes[row & 0xff] + kBitLists.sizes[row >> 8 & 0xff]; }

bool all_zero(const uint64_t* values, size_t begin, size_t count) {
  return values == nullptr || std::all_of(values + begin, values + begin + count, std::logical_not());
}

// A row's bits are summed rather than joined, so that a repeat shows as a missing bit.
using Sums = std::array<unsigned, kMostSmallVertices>;

// Differences of running sums need only one loop over all rows, whose lengths the processor cannot guess.
bool sum_adjoining_rows(const GraphView& view, Sums& sums) {
  const size_t first = view.starts[0];
  const size_t arcs = view.starts[view.vertices] - first;
  std::array<unsigned, kSmallArcRoom> before;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled below
  unsigned sum = before[0] = 0;
  unsigned joined = 0;
  for (size_t i = 0; i < arcs; ++i) {
    const auto w = static_cast<unsigned>(view.neighbors[first + i]);
    joined |= w;
    before[i + 1] = sum += 1U << (w % 32);
  }
  for (int v = 0; v < view.vertices; ++v)
    sums[v] = before[view.starts[v + 1] - first] - before[view.starts[v] - first];
  return joined < kMostSmallVertices;
}

bool sum_separate_rows(const GraphView& view, Sums& sums) {
  unsigned joined = 0;
  for (int v = 0; v < view.vertices; ++v) {
    for (int i = 0; i < view.degrees[v]; ++i) {
      const auto w = static_cast<unsigned>(view.neighbors[view.starts[v] + i]);
      joined |= w;
      sums[v] += 1U << (w % 32);
    }
  }
  return joined < kMostSmallVertices;
}

}  // namespace

// With four rows to a word, this swaps ever smaller blocks across the diagonal.
SmallGraph transposed(const SmallGraph& graph) {
  static_assert(std::endian::native == std::endian::little);
  auto words = std::bit_cast<std::array<uint64_t, 4>>(graph.rows);
  const auto swap_bits = [](uint64_t& high, uint64_t& low, int distance, uint64_t mask) {
    const uint64_t difference = (high >> distance ^ low) & mask;
    low ^= difference;
    high ^= difference << distance;
  };
  for (const int i : {0, 1}) swap_bits(words[i], words[i + 2], 8, 0x00ff00ff00ff00ff);
  for (const int i : {0, 2}) swap_bits(words[i], words[i + 1], 4, 0x0f0f0f0f0f0f0f0f);
  for (uint64_t& word : words) {
    swap_bits(word, word, 30, 0x00000000cccccccc);
    swap_bits(word, word, 15, 0x0000aaaa0000aaaa);
  }
  return {graph.vertices, std::bit_cast<decltype(graph.rows)>(words)};
}

std::optional<SmallGraph> as_small_graph(const GraphView& view) {
  constexpr size_t kLargestStart = SIZE_MAX / sizeof(uint64_t) / 2;
  const int n = view.vertices;
  if (n == 0) return SmallGraph{};
  if (n < 0 || n > kMostSmallVertices || view.starts == nullptr || !all_zero(view.colors, 0, n))
    return std::nullopt;
  const auto degree = [&](int v) -> size_t {
    return view.degrees != nullptr ? view.degrees[v] : view.starts[v + 1] - view.starts[v];
  };
  const size_t most_neighbors = view.neighbors != nullptr ? n - 1 : 0;
  for (int v = 0; v < n; ++v) {
    if (degree(v) > most_neighbors) return std::nullopt;
    if ((view.starts[v] > kLargestStart && degree(v) > 0) ||
        !all_zero(view.labels, view.starts[v], degree(v)))
      return std::nullopt;
  }
  Sums sums{};
  if (!(view.degrees != nullptr ? sum_separate_rows(view, sums) : sum_adjoining_rows(view, sums)))
    return std::nullopt;
  SmallGraph graph{.vertices = n};
  for (int v = 0; v < n; ++v) {
    graph.rows[v] = static_cast<uint16_t>(sums[v]);
    if (count_bits(sums[v] & ~(1U << v)) != degree(v)) return std::nullopt;
  }
  // A neighbor past the last vertex has no reverse either.
  return transposed(graph).rows == graph.rows ? std::optional(graph) : std::nullopt;
}

void list_small_rows(const SmallGraph& graph, size_t* starts, int* neighbors) {
  size_t arcs = starts[0] = 0;
  for (int v = 0, n = graph.vertices; v < n; ++v) {
    for (const int first : {0, kByteBits}) {
      const size_t byte = graph.rows[v] >> first & 0xff;
      std::array<int, kByteBits> list = kBitLists.positions[byte];
      for (int& neighbor : list) neighbor += first;
      std::memcpy(neighbors + arcs, list.data(), sizeof list);
      arcs += kBitLists.sizes[byte];
    }
    starts[v + 1] = arcs;
  }
}

}  // namespace cellsplit
