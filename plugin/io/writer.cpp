#include "io/writer.hpp"

#include "cpu/small_graph.hpp"
#include "io/hash.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace cellsplit::io {
namespace {

// Packs bits into the characters of the graph6 family.
class SixBits {
 public:
  explicit SixBits(std::string& out) : out_(out) {}

  void put(uint64_t value, int width) {
    pending_ = pending_ << width | value;
    for (held_ += width; held_ >= 6; held_ -= 6)
      out_ += static_cast<char>(six::kBias + (pending_ >> (held_ - 6) & 63));
  }

  void put_zeros(uint64_t count) {
    put(0, static_cast<int>(count % 6));
    for (uint64_t i = 0; i < count / 6; ++i) put(0, 6);
  }

  void put_vertex_count(uint64_t n) {
    constexpr uint64_t kLargestShort = 258047;
    if (n >= six::kLongCount) put(six::kLongCount, 6);
    if (n > kLargestShort) put(six::kLongCount, 6);
    put(n, n < six::kLongCount ? 6 : n <= kLargestShort ? 18 : 36);
  }

  [[nodiscard]] int padding() const { return (6 - held_) % 6; }

 private:
  std::string& out_;
  uint64_t pending_ = 0;
  int held_ = 0;
};

void append_number(std::string& out, uint64_t number, char after) {
  char digits[21];
  char* end = std::to_chars(digits, digits + 20, number).ptr;
  *end++ = after;
  out.append(digits, end);
}

std::pair<size_t, size_t> extent(const GraphView& graph, int v) {
  const size_t begin = graph.starts[v];
  if (graph.degrees != nullptr ? graph.degrees[v] < 0 : graph.starts[v + 1] < begin) {
    fail(Status::invalid_graph, "vertex ", v, " has a negative degree");
  }
  return {begin, graph.degrees != nullptr ? begin + graph.degrees[v] : graph.starts[v + 1]};
}

// An undirected graph is written from half of its arcs, so the other half must mirror them. Sums of
// hashes test that without memory.
void check_arcs(const GraphView& graph) {
  if (graph.vertices < 0) fail(Status::invalid_graph, "the number of vertices is negative");
  if (graph.vertices > 0 && graph.starts == nullptr) fail(Status::invalid_argument, "view.starts is NULL");
  uint64_t balance = 0;
  for (int v = 0; v < graph.vertices; ++v) {
    for (auto [arc, end] = extent(graph, v); arc < end; ++arc) {
      if (graph.neighbors == nullptr) fail(Status::invalid_argument, "view.neighbors is NULL");
      const int w = graph.neighbors[arc];
      if (w < 0 || w >= graph.vertices)
        fail(Status::invalid_graph, "vertex ", v, " lists ", w, ", which is out of range");
      if (graph.directed || v == w) continue;
      const uint64_t key[2] = {
          static_cast<uint64_t>(std::min(v, w)) << 32 | static_cast<uint64_t>(std::max(v, w)),
          graph.labels != nullptr ? graph.labels[arc] : 0};
      const uint64_t hash = XXH3_64bits(key, sizeof key);
      balance += v < w ? hash : 0 - hash;
    }
  }
  if (balance != 0) fail(Status::invalid_graph, "the graph is undirected, but lists an edge at only one end");
}

// Most streams hold graphs this small, whose rows can go out whole.
void append_graph6(std::string& out, const SmallGraph& graph) {
  const auto character = [](unsigned bits) {
    return static_cast<char>(six::kBias + six::kReversed[bits & 63]);
  };
  std::array<char, 32> line{static_cast<char>(six::kBias + graph.vertices)};
  size_t length = 1;
  unsigned pending = 0;
  int held = 0;
  for (int v = 1; v < graph.vertices; ++v) {
    pending |= (graph.rows[v] & ((1U << v) - 1)) << held;
    for (held += v; held >= 6; held -= 6, pending >>= 6) line[length++] = character(pending);
  }
  if (held > 0) line[length++] = character(pending);
  line[length++] = '\n';
  out.append(line.data(), length);
}

}  // namespace

const std::vector<LabeledTarget>& Writer::row(int v) {
  row_.clear();
  for (auto [arc, end] = extent(graph_, v); arc < end; ++arc) {
    if (graph_.directed || graph_.neighbors[arc] <= v) {
      row_.push_back({graph_.neighbors[arc], graph_.labels != nullptr ? graph_.labels[arc] : 0});
    }
  }
  if (!std::ranges::is_sorted(row_)) std::ranges::sort(row_);
  return row_;
}

Writer::Features Writer::survey() {
  Features has;
  touched_.assign(graph_.vertices, false);
  for (int v = 0; v < graph_.vertices; ++v) {
    int previous = -1;
    for (const auto& [target, label] : row(v)) {
      ++has.edges;
      has.loops |= target == v;
      has.multi |= target == std::exchange(previous, target);
      has.labels |= label != 0;
      touched_[v] = touched_[target] = true;
    }
    has.colors |= graph_.colors != nullptr && graph_.colors[v] != 0;
  }
  has.isolated = std::find(touched_.begin(), touched_.end(), false) != touched_.end();
  return has;
}

const char* Writer::obstacle(Format format, const Features& has) const {
  if (format == Format::dimacs) return nullptr;
  if (has.colors) return "vertex colors";
  if (format == Format::edge_list) return has.isolated ? "isolated vertices" : nullptr;
  if (has.labels) return "edge labels";
  if (graph_.directed != (format == Format::digraph6)) return graph_.directed ? "arcs" : "undirected edges";
  if (has.multi && format != Format::sparse6) return "parallel edges";
  return has.loops && format == Format::graph6 ? "loops" : nullptr;
}

// A matrix is only worth its n^2 bits for a small or dense graph.
Format Writer::choose(const Features& has) const {
  constexpr uint64_t kBitsWorthAnEdge = 32;
  const auto n = static_cast<uint64_t>(graph_.vertices);
  const bool suits_matrix = n < six::kLongCount || n * n / 2 <= kBitsWorthAnEdge * has.edges;
  for (const Format format : {Format::graph6, Format::sparse6, Format::digraph6}) {
    if (obstacle(format, has) == nullptr && (suits_matrix || format == Format::sparse6)) return format;
  }
  return Format::dimacs;
}

void Writer::write(const GraphView& graph, Format format, Output& output) {
  if (format == Format::matrix_market || format == Format::metis) {
    fail(Status::invalid_argument, "Matrix Market and METIS files can be read, but not written");
  }
  if (!graph.directed && (format == Format::graph6 || format == Format::automatic)) {
    if (const std::optional<SmallGraph> small = as_small_graph(graph)) {
      append_graph6(output.buffer(), *small);
      return output.drain();
    }
  }
  check_arcs(graph);
  graph_ = graph;
  const Features has = survey();
  if (format == Format::automatic) format = choose(has);
  if (const char* lost = obstacle(format, has)) {
    fail(Status::invalid_argument, "this format cannot hold the graph's ", lost,
         "; DIMACS holds every graph");
  }
  if (format == Format::sparse6) return write_sparse6(output);
  if (is_graph6_family(format)) return write_matrix(output, format == Format::digraph6);
  write_lines(output, has, format == Format::dimacs);
}

void Writer::write_matrix(Output& output, bool directed) {
  std::string& out = output.buffer();
  if (directed) out += '&';
  SixBits bits(out);
  bits.put_vertex_count(graph_.vertices);
  for (int v = 0; v < graph_.vertices; ++v) {
    int column = 0;
    for (const auto& [target, label] : row(v)) {
      bits.put_zeros(target - std::exchange(column, target + 1));
      bits.put(1, 1);
    }
    bits.put_zeros((directed ? graph_.vertices : v) - column);
    output.drain();
  }
  bits.put(0, bits.padding());
  out += '\n';
}

void Writer::write_sparse6(Output& output) {
  std::string& out = output.buffer();
  out += ':';
  SixBits bits(out);
  const int n = graph_.vertices;
  const int width = n > 1 ? std::bit_width(static_cast<unsigned>(n - 1)) : 0;
  bits.put_vertex_count(n);
  int current = 0;
  for (int v = 0; v < n; ++v) {
    for (const auto& [target, label] : row(v)) {
      bits.put(v > current ? 1 : 0, 1);
      if (v > current + 1) bits.put(static_cast<uint64_t>(v) << 1, width + 1);
      current = v;
      bits.put(target, width);
    }
    output.drain();
  }
  // The padding is ones, unless those would read as a loop on the last vertex.
  const int padding = bits.padding();
  const bool reads_as_loop = padding > width && current == n - 2 && n == int64_t{1} << width;
  bits.put(((1U << padding) - 1) >> (reads_as_loop ? 1 : 0), padding);
  out += '\n';
}

void Writer::write_lines(Output& output, const Features& has, bool dimacs) {
  std::string& out = output.buffer();
  const uint64_t first = dimacs ? 1 : 0;
  if (dimacs) {
    append_number(out.append("p edge "), graph_.vertices, ' ');
    append_number(out, has.edges, '\n');
  }
  if (!dimacs || graph_.directed || has.multi || has.labels) {
    out.append(dimacs ? "c" : "#")
        .append(" cellsplit:")
        .append(graph_.directed ? " directed" : " undirected");
    out.append(has.multi ? " multi" : "").append(has.labels ? " edge-labels" : "").append("\n");
  }
  for (int v = 0; has.colors && v < graph_.vertices; ++v) {
    if (graph_.colors[v] == 0) continue;
    append_number(out.append("n "), first + v, ' ');
    append_number(out, graph_.colors[v], '\n');
    output.drain();
  }
  for (int v = 0; v < graph_.vertices; ++v) {
    for (const auto& [target, label] : row(v)) {
      append_number(out.append(dimacs ? "e " : ""), first + (graph_.directed ? v : target), ' ');
      append_number(out, first + (graph_.directed ? target : v), has.labels ? ' ' : '\n');
      if (has.labels) append_number(out, label, '\n');
    }
    output.drain();
  }
}

}  // namespace cellsplit::io
