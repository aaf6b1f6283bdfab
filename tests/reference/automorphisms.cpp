#include "reference/automorphisms.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <ostream>
#include <utility>

#include "support/nauty_peer.hpp"

namespace cellsplit::test {
namespace {

Permutation identity(int points) {
  Permutation result(points);
  std::iota(result.begin(), result.end(), 0);
  return result;
}

// A simple graph with the same group. Its first vertices are the given ones, colored by color and loops; any
// link other than one plain edge runs through two new vertices, each colored by the labels that leave its
// end.
TestGraph simplified(const TestGraph& graph) {
  using Labels = std::vector<uint64_t>;
  std::map<std::pair<int, int>, Labels> bundles;
  for (const auto& [from, to, label] : drawing_of(graph).arcs) {
    bundles[{from, to}].push_back(label);
    bundles.try_emplace({to, from});
  }
  std::map<std::tuple<bool, uint64_t, Labels>, uint64_t> palette;
  std::vector<uint64_t> colors;
  const auto add_vertex = [&](bool given, uint64_t color, const Labels& labels) {
    colors.push_back(palette.try_emplace({given, color, labels}, palette.size()).first->second);
    return static_cast<int>(colors.size()) - 1;
  };
  for (int v = 0; v < graph.vertices; ++v) add_vertex(true, graph.color(v), bundles[{v, v}]);

  std::vector<Edge> edges;
  for (const auto& [ends, forth] : bundles) {
    const auto [v, w] = ends;
    if (v >= w) continue;
    const Labels& back = bundles.at({w, v});
    if (forth == Labels{0} && back == forth) {
      edges.push_back({v, w});
    } else {
      const int near = add_vertex(false, 0, forth);
      const int far = add_vertex(false, 0, back);
      edges.insert(edges.end(), {{v, near}, {near, far}, {far, w}});
    }
  }
  return from_edges(static_cast<int>(colors.size()), edges, colors);
}

// nauty's own product of these is a double, and its callback has no user pointer.
thread_local std::vector<int> stabilizer_indices;

void note_index(int*, int*, int, int*, statsblk*, int, int index, int, int, int, int) {
  stabilizer_indices.push_back(index);
}

}  // namespace

Drawing drawing_of(const TestGraph& graph) { return drawing_of(graph, identity(graph.vertices)); }

Drawing drawing_of(const TestGraph& graph, const Permutation& new_name) {
  Drawing drawing{.colors = std::vector<uint64_t>(graph.vertices)};
  for (int v = 0; v < graph.vertices; ++v) drawing.colors[new_name[v]] = graph.color(v);
  for (const Edge& arc : graph.arcs())
    drawing.arcs.emplace_back(new_name[arc.from], new_name[arc.to], arc.label);
  std::ranges::sort(drawing.arcs);
  return drawing;
}

bool is_isomorphism(const TestGraph& first, const TestGraph& second, const std::vector<int>& mapping) {
  std::vector<int> images = mapping;
  std::ranges::sort(images);
  return images == identity(first.vertices) && drawing_of(first, mapping) == drawing_of(second);
}

Drawing least_drawing(const TestGraph& graph) {
  Drawing least = drawing_of(graph);
  for (Permutation names = identity(graph.vertices); std::ranges::next_permutation(names).found;) {
    least = std::min(least, drawing_of(graph, names));
  }
  return least;
}

ReferenceGroup group_by_brute_force(const TestGraph& graph) {
  const Drawing given = drawing_of(graph);
  std::vector<int> orbits = identity(graph.vertices);
  int order = 1;
  for (Permutation names = identity(graph.vertices); std::ranges::next_permutation(names).found;) {
    if (drawing_of(graph, names) != given) continue;
    ++order;
    for (int v = 0; v < graph.vertices; ++v) orbits[v] = std::min(orbits[v], names[v]);
  }
  return {orbits, std::to_string(order)};
}

ReferenceGroup group_by_nauty(const TestGraph& graph) {
  if (graph.vertices == 0) return {{}, "1"};
  const TestGraph simple = simplified(graph);
  Partition partition = partition_of({simple.colors.begin(), simple.colors.end()});
  sparsegraph rows = sparsegraph_of(simple);
  DEFAULTOPTIONS_SPARSEGRAPH(options);
  options.defaultptn = FALSE;
  options.userlevelproc = note_index;
  statsblk stats{};
  std::vector<int> orbits(simple.vertices);
  stabilizer_indices.clear();
  sparsenauty(&rows, partition.lab.data(), partition.ptn.data(), orbits.data(), &options, &stats, nullptr);
  orbits.resize(graph.vertices);
  return {orbits, decimal_product(stabilizer_indices)};
}

std::ostream& operator<<(std::ostream& out, const Drawing& drawing) {
  out << drawing.colors.size() << " vertices;";
  for (const auto& [from, to, label] : drawing.arcs) {
    out << ' ' << from << '>' << to;
    if (label != 0) out << ':' << label;
  }
  out << "; colors";
  for (const uint64_t color : drawing.colors) out << ' ' << color;
  return out;
}

}  // namespace cellsplit::test
