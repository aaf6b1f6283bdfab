#include "support/families.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "support/random.hpp"

namespace cellsplit::test {
namespace {

using Pair = std::pair<int, int>;

constexpr Pair kNoEdge = {0, 0};  // a loop, which a simple graph drops
constexpr int kDefaultDegree = 16;
constexpr int64_t kWorthThreads = 100'000;

// Calls visit(from, to) for each arc, in parallel.
template <class Visit>
void for_each_arc(const std::vector<Pair>& pairs, bool directed, const Visit& visit) {
#pragma omp parallel for if (std::ssize(pairs) > kWorthThreads)
  for (const auto& [from, to] : pairs) {
    if (from == to) continue;
    visit(from, to);
    if (!directed) visit(to, from);
  }
}

std::vector<size_t> starts_of(const std::vector<int>& degrees) {
  std::vector<size_t> starts(degrees.size() + 1);
  for (size_t v = 0; v < degrees.size(); ++v) starts[v + 1] = starts[v] + degrees[v];
  return starts;
}

TestGraph simple_graph(int vertices, bool directed, const std::vector<Pair>& pairs) {
  std::vector<int> degrees(vertices);
  for_each_arc(pairs, directed, [&](int from, int) { ++std::atomic_ref(degrees[from]); });
  const std::vector<size_t> starts = starts_of(degrees);
  std::vector<size_t> next = starts;
  std::vector<int> listed(starts.back());
  for_each_arc(pairs, directed, [&](int from, int to) { listed[std::atomic_ref(next[from])++] = to; });

  const bool threaded = std::ssize(pairs) > kWorthThreads;
#pragma omp parallel for schedule(dynamic, 256) if (threaded)
  for (int v = 0; v < vertices; ++v) {
    int* row = listed.data() + starts[v];
    std::sort(row, row + degrees[v]);
    degrees[v] = static_cast<int>(std::unique(row, row + degrees[v]) - row);
  }

  TestGraph graph{
      .vertices = vertices, .directed = directed, .starts = starts_of(degrees), .degrees = degrees};
  graph.neighbors.resize(graph.starts.back());
#pragma omp parallel for if (threaded)
  for (int v = 0; v < vertices; ++v) {
    std::copy_n(listed.data() + starts[v], degrees[v], graph.neighbors.data() + graph.starts[v]);
  }
  return graph;
}

// The graph of the pairs draw(i, random) for i below `count`, with its vertices shuffled.
template <class Draw>
TestGraph generate(int vertices, int64_t count, uint64_t seed, const Draw& draw, bool directed = false) {
  const std::vector<int> name = Random(~seed).permutation(vertices);
  std::vector<Pair> pairs(vertices > 0 ? count : 0);
#pragma omp parallel for if (count > kWorthThreads)
  for (int64_t i = 0; i < std::ssize(pairs); ++i) {
    Random random(seed, i);
    const Pair pair = draw(i, random);
    pairs[i] = {name[pair.first], name[pair.second]};
  }
  return simple_graph(vertices, directed, pairs);
}

int skewed_below(int bound, Random& random) {
  const double u = random.unit();
  return static_cast<int>(bound * (u * u) * (u * u));
}

TestGraph thinned_grid(int size, double kept, uint64_t seed) {
  const int side = static_cast<int>(std::sqrt(size));
  return generate(side * side, int64_t{2} * side * side, seed, [&](int64_t i, Random& random) {
    const int v = static_cast<int>(i / 2);
    if (!random.chance(kept)) return kNoEdge;
    if (i % 2 == 0) return v % side + 1 < side ? Pair(v, v + 1) : kNoEdge;
    return v / side + 1 < side ? Pair(v, v + side) : kNoEdge;
  });
}

// A head on the first `head` vertices, with a path through the others attached to it.
template <class Draw>
TestGraph with_tail(int size, int head, int64_t head_pairs, uint64_t seed, const Draw& draw_head) {
  const int tail = size - head;
  return generate(size, tail + head_pairs, seed, [&](int64_t i, Random& random) {
    return i < tail ? Pair(head + i - 1, head + i) : draw_head(i - tail, random);
  });
}

TestGraph road(int size, uint64_t seed) { return thinned_grid(size, 0.7, seed); }

TestGraph grid(int size, uint64_t seed) { return thinned_grid(size, 1, seed); }

TestGraph tree(int size, uint64_t seed) {
  return generate(size, size - 1, seed, [](int64_t i, Random& random) {
    return Pair(i + 1, random.below(static_cast<int>(i) + 1));
  });
}

TestGraph path(int size, uint64_t seed) {
  return generate(size, size - 1, seed, [](int64_t i, Random&) { return Pair(i, i + 1); });
}

TestGraph star(int size, uint64_t seed) {
  return generate(size, size, seed, [](int64_t i, Random&) { return Pair(0, i); });
}

TestGraph hypercube(int size, uint64_t seed) {
  const int n = static_cast<int>(std::bit_floor(static_cast<unsigned>(size)));
  const int dimensions = std::countr_zero(static_cast<unsigned>(n));
  return generate(n, int64_t{n} * dimensions, seed, [&](int64_t i, Random&) {
    const int64_t v = i / dimensions;
    return Pair(v, v | int64_t{1} << i % dimensions);
  });
}

TestGraph cubic(int size, uint64_t seed) {
  const int n = size / 2 * 2;
  Random random(seed);
  std::vector<int> matching = random.permutation(n);
  // A matched pair that is also a cycle edge would leave two vertices of degree 2, and refinement a foothold.
  const auto repeats_cycle = [&] {
    for (int i = 0; i < n; i += 2) {
      const int distance = std::abs(matching[i] - matching[i + 1]);
      if (distance == 1 || distance == n - 1) return true;
    }
    return false;
  };
  while (n >= 4 && repeats_cycle()) matching = random.permutation(n);
  return generate(n, n + n / 2, seed, [&](int64_t i, Random&) {
    return i < n ? Pair(i, (i + 1) % n) : Pair(matching[2 * (i - n)], matching[2 * (i - n) + 1]);
  });
}

TestGraph cliques(int size, uint64_t seed) {
  const int n = size / 4 * 4;
  return generate(n, int64_t{4} * n, seed,
                  [](int64_t i, Random&) { return Pair(i / 4, i / 16 * 4 + i % 4); });
}

TestGraph lollipop(int size, uint64_t seed) {
  const int head = std::min(size, 2 * static_cast<int>(std::sqrt(size)));
  return with_tail(size, head, int64_t{head} * head, seed, [&](int64_t i, Random&) {
    return i / head < i % head ? Pair(i / head, i % head) : kNoEdge;
  });
}

TestGraph tailed(int size, uint64_t seed) {
  const int head = (size + 1) / 2;
  return with_tail(size, head, int64_t{head} * kDefaultDegree / 2, seed,
                   [&](int64_t, Random& random) { return Pair{random.below(head), random.below(head)}; });
}

TestGraph dense(int size, uint64_t seed) {
  return generate(size, int64_t{size} * size, seed, [&](int64_t i, Random& random) {
    return i / size < i % size && random.chance(0.5) ? Pair(i / size, i % size) : kNoEdge;
  });
}

TestGraph web(int size, uint64_t seed) {
  constexpr int kSitePages = 64;
  const auto draw = [&](int64_t, Random& random) {
    const int site = random.below(size) / kSitePages * kSitePages;
    const int pages = std::min(kSitePages, size - site);
    const int from = site + skewed_below(pages, random);
    return Pair(from, random.chance(0.7) ? site + random.below(pages) : skewed_below(size, random));
  };
  return generate(size, int64_t{size} * kDefaultDegree / 2, seed, draw, true);
}

struct Family {
  std::string_view name;
  TestGraph (*make)(int size, uint64_t seed);
};

constexpr Family kFamilies[] = {
    {"random", [](int size, uint64_t seed) { return random_graph(size, kDefaultDegree, seed); }},
    {"skewed", [](int size, uint64_t seed) { return skewed_graph(size, kDefaultDegree, seed); }},
    {"road", road},
    {"tree", tree},
    {"grid", grid},
    {"path", path},
    {"cubic", cubic},
    {"cliques", cliques},
    {"star", star},
    {"lollipop", lollipop},
    {"tailed", tailed},
    {"hypercube", hypercube},
    {"dense", dense},
    {"web", web},
};

// Values that differ in their high bits too, so that cutting them to 32 bits shows.
uint64_t draw_value(int choices, Random& random) {
  const uint64_t choice = random.below(choices);
  return choice % 2 == 0 ? choice : (choice - 1) | uint64_t{1} << 63;
}

}  // namespace

TestGraph family(std::string_view name, int size, uint64_t seed) {
  for (const Family& candidate : kFamilies) {
    if (candidate.name == name) return candidate.make(size, seed);
  }
  throw std::invalid_argument("there is no graph family named " + std::string(name));
}

std::vector<std::string_view> family_names() {
  std::vector<std::string_view> names;
  for (const Family& each : kFamilies) names.push_back(each.name);
  return names;
}

TestGraph random_graph(int vertices, int degree, uint64_t seed) {
  return generate(vertices, int64_t{vertices} * degree / 2, seed, [&](int64_t, Random& random) {
    return Pair{random.below(vertices), random.below(vertices)};
  });
}

TestGraph skewed_graph(int vertices, int degree, uint64_t seed) {
  return generate(vertices, int64_t{vertices} * degree / 2, seed, [&](int64_t, Random& random) {
    return Pair{skewed_below(vertices, random), skewed_below(vertices, random)};
  });
}

TestGraph mixed_graph(int vertices, int edges, const Features& features, uint64_t seed) {
  Random random(seed);
  std::vector<Edge> drawn;
  std::set<Pair> seen;
  for (int i = 0; i < edges && vertices > 0; ++i) {
    Pair ends{random.below(vertices), random.below(vertices)};
    // Uniform draws alone would give a large graph hardly any loops, repeats or opposite arcs.
    if (features.loops && random.chance(0.1)) ends.second = ends.first;
    if (!drawn.empty() && random.chance(0.2)) {
      const Edge& last = drawn.back();
      ends = random.chance(0.5) ? Pair(last.from, last.to) : Pair(last.to, last.from);
    }
    if (!features.directed && ends.first > ends.second) std::swap(ends.first, ends.second);
    if (ends.first == ends.second && !features.loops) continue;
    if (!seen.insert(ends).second && !features.parallel) continue;
    drawn.push_back({ends.first, ends.second, draw_value(features.labels, random)});
  }
  std::vector<uint64_t> colors(features.colors > 1 ? vertices : 0);
  for (uint64_t& color : colors) color = draw_value(features.colors, random);
  return features.directed ? from_arcs(vertices, drawn, colors) : from_edges(vertices, drawn, colors);
}

std::vector<Features> every_feature_set() {
  std::vector<Features> sets(32);
  for (size_t bits = 0; bits < sets.size(); ++bits) {
    const auto has = [&](size_t bit) { return (bits >> bit & 1) != 0; };
    sets[bits] = {has(0), has(1), has(2), has(3) ? 3 : 1, has(4) ? 3 : 1};
  }
  return sets;
}

}  // namespace cellsplit::test
