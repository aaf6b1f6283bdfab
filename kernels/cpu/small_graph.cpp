#include "cpu/small_graph.hpp"

#include <algorithm>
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

// Transposes four rows to a word, by swapping ever smaller blocks across the diagonal.
bool is_symmetric(const SmallGraph& graph) {
  std::array<uint64_t, 4> words{};
  for (size_t v = 0; v < graph.rows.size(); ++v) words[v / 4] |= uint64_t{graph.rows[v]} << (16 * (v % 4));
  const std::array<uint64_t, 4> original = words;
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
  return words == original;
}

}  // namespace

std::optional<SmallGraph> as_small_graph(const GraphView& view) {
  constexpr size_t kLargestStart = SIZE_MAX / sizeof(uint64_t) / 2;
  if (view.vertices < 0 || view.vertices > kMostSmallVertices) return std::nullopt;
  const auto n = static_cast<unsigned>(view.vertices);
  if ((n > 0 && view.starts == nullptr) || !all_zero(view.colors, 0, n)) return std::nullopt;
  SmallGraph graph{.vertices = view.vertices};
  for (unsigned v = 0; v < n; ++v) {
    const size_t begin = view.starts[v];
    const size_t degree = view.degrees != nullptr ? view.degrees[v] : view.starts[v + 1] - begin;
    if (degree >= n || begin > kLargestStart || (view.neighbors == nullptr && degree > 0))
      return std::nullopt;
    unsigned row = 0;
    for (size_t arc = begin; arc < begin + degree; ++arc) {
      const auto w = static_cast<unsigned>(view.neighbors[arc]);
      if (w >= n) return std::nullopt;
      row |= 1U << w;
    }
    if (count_bits(row & ~(1U << v)) != degree || !all_zero(view.labels, begin, degree)) return std::nullopt;
    graph.rows[v] = static_cast<uint16_t>(row);
  }
  return is_symmetric(graph) ? std::optional(graph) : std::nullopt;
}

void list_small_rows(const SmallGraph& graph, size_t* starts, int* neighbors) {
  size_t arcs = starts[0] = 0;
  for (int v = 0, n = graph.vertices; v < n; ++v) {
    for (const int first : {0, kByteBits}) {
      const size_t byte = graph.rows[v] >> first & 0xff;
      for (size_t i = 0; i < kByteBits; ++i) neighbors[arcs + i] = first + kBitLists.positions[byte][i];
      arcs += kBitLists.sizes[byte];
    }
    starts[v + 1] = arcs;
  }
}

}  // namespace cellsplit
