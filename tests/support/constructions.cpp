#include "support/constructions.hpp"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "support/random.hpp"

namespace cellsplit::test {
namespace {

TestGraph assembled(int vertices, bool directed, const std::vector<Edge>& arcs,
                    std::vector<uint64_t> colors = {}) {
  if (std::ranges::all_of(colors, [](uint64_t color) { return color == 0; })) colors.clear();
  TestGraph graph = from_arcs(vertices, arcs, std::move(colors));
  graph.directed = directed;
  return graph;
}

template <class Joined>
TestGraph graph_where(int vertices, const Joined& joined, bool directed = false) {
  std::vector<Edge> arcs;
  for (int v = 0; v < vertices; ++v) {
    for (int w = 0; w < vertices; ++w) {
      if (v != w && joined(v, w)) arcs.push_back({v, w});
    }
  }
  return assembled(vertices, directed, arcs);
}

// As bit masks.
std::vector<unsigned> pairs_of(int points) {
  std::vector<unsigned> pairs;
  for (unsigned mask = 0; mask < 1U << points; ++mask) {
    if (std::popcount(mask) == 2) pairs.push_back(mask);
  }
  return pairs;
}

// Adds a vertex for each even way to pick one vertex from each of the pairs (p, p ^ 1), joined to its picks.
void add_parity_gadget(const std::vector<int>& pairs, int& vertices, std::vector<Edge>& edges) {
  for (unsigned picks = 0; picks < 1U << pairs.size(); ++picks) {
    if (std::popcount(picks) % 2 != 0) continue;
    for (size_t i = 0; i < pairs.size(); ++i)
      edges.push_back({vertices, pairs[i] ^ static_cast<int>(picks >> i & 1)});
    ++vertices;
  }
}

// Vertex (v, w) is numbered v * second.vertices + w.
TestGraph product(const TestGraph& first, const TestGraph& second, const std::vector<Edge>& arcs) {
  std::vector<uint64_t> colors;
  for (int v = 0; v < first.vertices; ++v) {
    for (int w = 0; w < second.vertices; ++w) colors.push_back(first.color(v) + second.color(w));
  }
  return assembled(first.vertices * second.vertices, first.directed || second.directed, arcs, colors);
}

}  // namespace

TestGraph complete_graph(int vertices) {
  return graph_where(vertices, [](int, int) { return true; });
}

TestGraph circulant(int vertices, const std::vector<int>& steps) {
  return graph_where(vertices, [&](int v, int w) {
    return std::ranges::any_of(
        steps, [&](int step) { return (v + step) % vertices == w || (w + step) % vertices == v; });
  });
}

TestGraph paley(int prime) {
  std::set<int> squares;
  for (int x = 1; x < prime; ++x) squares.insert(x * x % prime);
  return graph_where(prime, [&](int v, int w) { return squares.contains((w - v + prime) % prime); },
                     prime % 4 == 3);
}

TestGraph petersen() {
  const std::vector<unsigned> pairs = pairs_of(5);
  return graph_where(10, [&](int v, int w) { return (pairs[v] & pairs[w]) == 0; });
}

TestGraph rook(int side) { return cartesian_product(complete_graph(side), complete_graph(side)); }

TestGraph shrikhande() {
  return graph_where(16, [](int v, int w) {
    const int down = (v / 4 - w / 4) & 3;
    const int across = (v - w) & 3;
    return (down == 0 || across == 0 || down == across) && (down | across) % 2 == 1;
  });
}

TestGraph chang(int which) {
  // Seidel switching on the edges of K8 that these permutations move along: 4 K2, C8, and C3 + C5.
  constexpr int kNext[4][8] = {
      {0, 1, 2, 3, 4, 5, 6, 7}, {1, 0, 3, 2, 5, 4, 7, 6}, {1, 2, 3, 4, 5, 6, 7, 0}, {1, 2, 0, 4, 5, 6, 7, 3}};
  std::set<unsigned> switched;
  for (int point = 0; point < 8; ++point) switched.insert(1U << point | 1U << kNext[which][point]);
  const std::vector<unsigned> pairs = pairs_of(8);
  return graph_where(28, [&](int v, int w) {
    return ((pairs[v] & pairs[w]) != 0) == (switched.contains(pairs[v]) == switched.contains(pairs[w]));
  });
}

TestGraph latin_square_graph(int side, uint64_t seed) {
  std::vector<int> symbol(side * side);
  for (int cell = 0; cell < side * side; ++cell) symbol[cell] = (cell / side + cell % side) % side;
  // Exchanging two rows along one cycle of their symbols keeps the square Latin; so does transposing.
  Random random(seed);
  for (int step = 0; step < side; ++step) {
    int* upper = &symbol[random.below(side) * side];
    int* lower = &symbol[random.below(side) * side];
    for (int column = random.below(side); column < side;) {
      std::swap(upper[column], lower[column]);
      int repeat = 0;
      while (repeat < side && (repeat == column || upper[repeat] != upper[column])) ++repeat;
      column = repeat;
    }
    for (int cell = 0; cell < side * side; ++cell) {
      if (cell / side < cell % side) std::swap(symbol[cell], symbol[cell % side * side + cell / side]);
    }
  }
  return graph_where(side * side, [&](int v, int w) {
    return v / side == w / side || v % side == w % side || symbol[v] == symbol[w];
  });
}

TestGraph cfi(const TestGraph& base, bool twisted) {
  std::vector<std::vector<int>> pairs_at(base.vertices);
  int vertices = 0;
  for (const Edge& arc : base.arcs()) {
    if (arc.from > arc.to) continue;
    pairs_at[arc.from].push_back(vertices);
    pairs_at[arc.to].push_back(twisted && vertices == 0 ? 1 : vertices);
    vertices += 2;
  }
  std::vector<Edge> edges;
  for (const std::vector<int>& pairs : pairs_at) add_parity_gadget(pairs, vertices, edges);
  return from_edges(vertices, edges);
}

TestGraph multipede(int pairs, uint64_t seed) {
  Random random(seed);
  int vertices = 2 * pairs;
  std::vector<Edge> edges;
  // Each pair is in four constraints, or a few fewer.
  for (int pass = 0; pass < 4; ++pass) {
    const std::vector<int> order = random.permutation(pairs);
    for (int i = 0; i + 3 <= pairs; i += 3) {
      add_parity_gadget({2 * order[i], 2 * order[i + 1], 2 * order[i + 2]}, vertices, edges);
    }
  }
  return from_edges(vertices, edges);
}

TestGraph complement(const TestGraph& graph) {
  std::vector<Edge> arcs;
  for (int v = 0; v < graph.vertices; ++v) {
    const std::set<int> row(graph.row(v).begin(), graph.row(v).end());
    for (int w = 0; w < graph.vertices; ++w) {
      if (row.contains(w) == (v == w)) arcs.push_back({v, w});
    }
  }
  return assembled(graph.vertices, graph.directed, arcs, graph.colors);
}

TestGraph copies(const TestGraph& graph, int count) { return disjoint_union(std::vector(count, graph)); }

TestGraph join(const TestGraph& first, const TestGraph& second) {
  return substituted(complete_graph(2), {first, second});
}

TestGraph cartesian_product(const TestGraph& first, const TestGraph& second) {
  const int width = second.vertices;
  std::vector<Edge> arcs = copies(second, first.vertices).arcs();
  for (const Edge& arc : first.arcs()) {
    for (int w = 0; w < width; ++w) arcs.push_back({arc.from * width + w, arc.to * width + w, arc.label});
  }
  return product(first, second, arcs);
}

TestGraph tensor_product(const TestGraph& first, const TestGraph& second) {
  const int width = second.vertices;
  const std::vector<Edge> second_arcs = second.arcs();
  std::vector<Edge> arcs;
  for (const Edge& a : first.arcs()) {
    for (const Edge& b : second_arcs)
      arcs.push_back({a.from * width + b.from, a.to * width + b.to, a.label + b.label});
  }
  return product(first, second, arcs);
}

TestGraph substituted(const TestGraph& graph, const std::vector<TestGraph>& parts) {
  std::vector<int> first = {0};
  std::vector<uint64_t> colors;
  for (int v = 0; v < graph.vertices; ++v) {
    first.push_back(first.back() + parts[v].vertices);
    for (int w = 0; w < parts[v].vertices; ++w) colors.push_back(graph.color(v) + parts[v].color(w));
  }
  const TestGraph apart = disjoint_union(parts);
  std::vector<Edge> arcs = apart.arcs();
  for (const Edge& arc : graph.arcs()) {
    for (int v = first[arc.from]; v < first[arc.from + 1]; ++v) {
      for (int w = first[arc.to]; w < first[arc.to + 1]; ++w) {
        if (arc.from != arc.to || v == w) arcs.push_back({v, w, arc.label});
      }
    }
  }
  return assembled(apart.vertices, graph.directed || apart.directed, arcs, colors);
}

TestGraph with_branches(const TestGraph& graph, const std::vector<int>& roots, const TestGraph& branch) {
  const TestGraph apart = disjoint_union({graph, copies(branch, static_cast<int>(roots.size()))});
  std::vector<Edge> arcs = apart.arcs();
  int stem = graph.vertices;
  for (const int root : roots) {
    arcs.insert(arcs.end(), {{root, stem}, {stem, root}});
    stem += branch.vertices;
  }
  return assembled(apart.vertices, apart.directed, arcs, apart.colors);
}

TestGraph lift(const TestGraph& graph, int sheets, uint64_t seed) {
  Random random(seed);
  const double shifted = random.unit();
  std::vector<Edge> arcs;
  for (const Edge& arc : graph.arcs()) {
    if (!graph.directed && arc.from > arc.to) continue;
    const bool is_loop = arc.from == arc.to;
    const int shift = !is_loop && random.chance(shifted) ? random.below(sheets) : 0;
    for (int sheet = 0; sheet < sheets; ++sheet) {
      const int from = arc.from * sheets + sheet;
      const int to = arc.to * sheets + (sheet + shift) % sheets;
      arcs.push_back({from, to, arc.label});
      if (!graph.directed && !is_loop) arcs.push_back({to, from, arc.label});
    }
  }
  return product(graph, from_edges(sheets, {}), arcs);
}

TestGraph with_color(TestGraph graph, uint64_t color) {
  graph.colors.assign(graph.vertices, color);
  return graph;
}

}  // namespace cellsplit::test
