#pragma once

#include <array>
#include <cstdint>

namespace cellsplit::io {

// The values are those of the C ABI.
enum class Format { automatic, graph6, sparse6, digraph6, dimacs, matrix_market, metis, edge_list };

inline bool is_graph6_family(Format format) {
  return format == Format::graph6 || format == Format::sparse6 || format == Format::digraph6;
}

// The constants of the graph6 family, whose characters each hold six bits.
namespace six {
constexpr int kBias = 63;
constexpr int kLongCount = 63;  // announces a vertex count of 18 bits, or twice for 36 bits

// Six bits in reverse. A character's first bit is its highest.
constexpr auto kReversed = [] {
  std::array<uint8_t, 64> reversed{};
  for (int bits = 0; bits < 64; ++bits) {
    for (int i = 0; i < 6; ++i) reversed[bits] |= (bits >> i & 1) << (5 - i);
  }
  return reversed;
}();
}  // namespace six

}  // namespace cellsplit::io
