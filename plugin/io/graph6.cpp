#include "io/graph6.hpp"

#include <algorithm>
#include <bit>

namespace cellsplit::io {
namespace {

constexpr std::string_view kPrefixes = ":;&+";

unsigned bits_of(char c) { return static_cast<unsigned char>(c - six::kBias); }

constexpr size_t kLoadedBits = 48;

// The bits of the eight characters at `at`, in a line of a Text, from the top of the word down.
uint64_t load_bits(const char* at) {
  uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  word = ((__builtin_bswap64(word) & 0x7f7f7f7f7f7f7f7f) + 0x0101010101010101) & 0x3f3f3f3f3f3f3f3f;
  word = (word & 0x003f003f003f003f) | (word & 0x3f003f003f003f00) >> 2;
  word = (word & 0x00000fff00000fff) | (word & 0x0fff00000fff0000) >> 4;
  return (word & 0xffffff) << 16 | word >> 32 << 40;
}

bool all_valid(std::string_view body) {
  unsigned char all = 0;
  for (const char c : body) all |= bits_of(c);
  return all < 64;
}

std::string_view without_prefix(std::string_view payload) {
  return payload.substr(!payload.empty() && bits_of(payload[0]) >= 64 &&
                        kPrefixes.find(payload[0]) != kPrefixes.npos);
}

uint64_t take_vertex_count(std::string_view& body) {
  size_t marks = 0;
  while (marks < 2 && marks < body.size() && bits_of(body[marks]) == six::kLongCount) ++marks;
  const size_t length = marks == 0 ? 1 : 3 * marks;
  if (body.size() < marks + length) reject("the line ends inside its vertex count");
  uint64_t count = 0;
  for (const char c : body.substr(marks, length)) count = count << 6 | bits_of(c);
  body.remove_prefix(marks + length);
  return count;
}

bool is_padded_with_zeros(std::string_view matrix, uint64_t bits) {
  return matrix.empty() || (bits_of(matrix.back()) & ((1U << (6 * matrix.size() - bits)) - 1)) == 0;
}

void check_matrix(std::string_view body, uint64_t bits, const Draft& draft) {
  const uint64_t length = (bits + 5) / 6;
  if (body.size() != length) {
    reject("a graph on ", draft.names.size(), " vertices needs ", length,
           " characters after its vertex count, but ", "the line has ", body.size());
  }
  if (!is_padded_with_zeros(body, bits)) reject("the padding bits at the end of the line are not zero");
}

// Calls edge(position) for each set bit of a matrix with this many bits, in ascending order.
template <class MakeEdge>
void decode_matrix(std::string_view body, uint64_t bits, Draft& draft, MakeEdge edge) {
  check_matrix(body, bits, draft);
  for (uint64_t begin = 0; begin < bits; begin += kLoadedBits) {
    uint64_t word = load_bits(body.data() + begin / 6) & ~(UINT64_MAX >> std::min(kLoadedBits, bits - begin));
    draft.edges.reserve(draft.host, draft.edges.size() + kLoadedBits);
    Edge* out = draft.edges.end();
    while (word != 0) {
      const int skipped = std::countl_zero(word);
      *out++ = edge(begin + skipped);
      word ^= uint64_t{1} << (63 - skipped);
    }
    draft.edges.resize(draft.host, out - draft.edges.begin());
  }
}

// Most streams hold graphs this small, whose rows can be taken whole.
void decode_small_graph6(std::string_view body, int n, Draft& draft) {
  check_matrix(body, n * (n - 1) / 2, draft);
  SmallGraph lower{.vertices = n};
  unsigned pending = 0;
  size_t next = 0;
  for (int v = 1, held = 0; v < n; pending >>= v, held -= v, ++v) {
    for (; held < v; held += 6) pending |= unsigned{six::kReversed[bits_of(body[next++])]} << held;
    lower.rows[v] = static_cast<uint16_t>(pending & ((1U << v) - 1));
  }
  SmallGraph& graph = draft.small.emplace(transposed(lower));
  std::ranges::transform(graph.rows, lower.rows, graph.rows.begin(), std::bit_or<uint16_t>());
}

void decode_graph6(std::string_view body, uint64_t n, Draft& draft) {
  if (n <= kMostSmallVertices) return decode_small_graph6(body, static_cast<int>(n), draft);
  decode_matrix(body, n * (n - 1) / 2, draft,
                [column = uint32_t{1}, start = uint64_t{0}](uint64_t at) mutable {
    while (at - start >= column) start += column++;
    return Edge{static_cast<uint32_t>(at - start), column};
  });
}

void decode_digraph6(std::string_view body, uint64_t n, bool transposed, Draft& draft) {
  decode_matrix(body, n * n, draft, [=, row = uint32_t{0}](uint64_t at) mutable {
    while (at - row * n >= n) ++row;
    const auto column = static_cast<uint32_t>(at - row * n);
    return transposed ? Edge{column, row} : Edge{row, column};
  });
}

// Appends to the draft's edges. The line is a series of steps: a bit that advances the current vertex, then
// a vertex, which is either a neighbor of the current one or the next current one.
void decode_sparse6(std::string_view body, uint64_t n, Draft& draft) {
  const int width = std::bit_width(static_cast<uint32_t>(std::max<uint64_t>(n, 1) - 1));
  const size_t step = width + 1;
  const size_t bits = 6 * body.size();
  draft.edges.reserve(draft.host, draft.edges.size() + (bits >> (std::bit_width(step) - 1)) + 1);
  Edge* out = draft.edges.end();
  uint64_t current = 0;
  size_t at = 0;
  while (at + step <= bits && current < n) {
    uint64_t word = load_bits(body.data() + at / 6) << at % 6;
    for (const size_t end = std::min(bits, at + kLoadedBits - 5); at + step <= end && current < n;
         at += step) {
      current += word >> 63;
      const uint64_t other = (word & INT64_MAX) >> (63 - width);
      word <<= step;
      *out = {static_cast<uint32_t>(other), static_cast<uint32_t>(current)};
      out += static_cast<int>(other <= current) & static_cast<int>(current < n);
      current = std::max(current, other);
    }
  }
  // Only the padding, which is under six bits, may run past the last vertex or leave a step unfinished.
  if (bits - at >= 6 && current >= n)
    reject("an edge names a vertex beyond the ", n, " that the line declares");
  if (bits - at >= 6) reject("the line ends in the middle of an edge");
  draft.edges.resize(draft.host, out - draft.edges.begin());
}

// An incremental line lists the edges that come or go.
void decode_increment(std::string_view body, const GraphView& previous, Draft& draft) {
  if (previous.starts == nullptr) reject("an incremental line needs an undirected graph before it");
  for (int v = 0; v < previous.vertices; ++v) {
    for (size_t arc = previous.starts[v]; arc < previous.starts[v + 1] && previous.neighbors[arc] <= v;
         ++arc) {
      draft.edges.push_back(draft.host,
                            {static_cast<uint32_t>(previous.neighbors[arc]), static_cast<uint32_t>(v)});
    }
  }
  decode_sparse6(body, previous.vertices, draft);
  std::sort(draft.edges.begin(), draft.edges.end());
  size_t kept = 0;
  for (const Edge edge : draft.edges) {
    if (kept > 0 && draft.edges[kept - 1] == edge) {
      --kept;
    } else {
      draft.edges[kept++] = edge;
    }
  }
  draft.edges.resize(draft.host, kept);
}

}  // namespace

void decode_graph6_line(std::string_view payload, const GraphView& previous, Draft& draft) {
  std::string_view body = without_prefix(payload);
  if (!all_valid(body)) {
    const size_t at = std::ranges::find_if(body, [](char c) { return bits_of(c) >= 64; }) - body.begin();
    reject("graph6, sparse6 and digraph6 do not use the character ", quote(body.substr(at, 1)));
  }
  const char prefix = payload.front();
  const bool follows_digraph = draft.traits.directed;
  const bool sparse = prefix == ':' || prefix == ';';
  const bool directed = prefix == '&' || prefix == '+';
  draft.start(sparse ? Format::sparse6 : directed ? Format::digraph6 : Format::graph6);
  draft.traits.entry = directed ? Entry::edge_or_arc : Entry::both_arcs;
  draft.traits.directed = directed;
  draft.traits.multi = sparse;
  if (prefix == ';') return decode_increment(body, follows_digraph ? GraphView{} : previous, draft);

  draft.line = payload;
  const uint32_t n = draft.claim_vertices(take_vertex_count(body));
  draft.names.number(n, 0);
  if (sparse) return decode_sparse6(body, n, draft);
  if (directed) return decode_digraph6(body, n, prefix == '+', draft);
  decode_graph6(body, n, draft);
}

std::string_view graph6_payload(std::string_view line) {
  line = trim_blanks(line);
  while (line.starts_with('>')) {
    if (line.starts_with(">A") || line.starts_with(">Z")) return {};
    const std::string_view header = line.substr(0, line.find("<<") + 2);
    if (header != ">>graph6<<" && header != ">>sparse6<<" && header != ">>digraph6<<") break;
    line = trim_blanks(line.substr(header.size()));
  }
  return line;
}

bool has_graph6_characters(std::string_view payload) { return all_valid(without_prefix(payload)); }

bool is_small_and_whole(std::string_view payload) {
  constexpr size_t kLongestLine = size_t{128} << 10;
  // A short sparse6 line can still declare a huge number of vertices.
  return payload.size() <= kLongestLine && payload.front() != ';' && !payload.starts_with(":~~");
}

bool is_surely_graph6(std::string_view payload) {
  std::string_view body = without_prefix(payload);
  if (body.empty() || !all_valid(body) || payload.front() == ';') return false;
  if (payload.front() == ':') return true;
  constexpr size_t kLongestCount = 8;
  if (bits_of(body[0]) == six::kLongCount && body.size() < kLongestCount) return false;
  const bool directed = body.size() < payload.size();
  const uint64_t n = take_vertex_count(body);
  const uint64_t bits = directed ? n * n : n * (n - 1) / 2;
  return n <= INT32_MAX && body.size() == (bits + 5) / 6 && is_padded_with_zeros(body, bits);
}

bool parse_graph6(Text& text, Draft& draft, const GraphView& previous) {
  while (const auto line = text.next_line()) {
    if (const std::string_view payload = graph6_payload(*line); !payload.empty()) {
      decode_graph6_line(payload, previous, draft);
      return true;
    }
  }
  return false;
}

}  // namespace cellsplit::io
