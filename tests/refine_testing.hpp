// What the refinement tests share: inputs, and the comparison with the reference.
#pragma once

#include <climits>
#include <string>
#include <vector>

#include "reference/weisfeiler_leman.hpp"
#include "support/refinement.hpp"
#include "testing.hpp"

namespace cellsplit::test {

struct Sample {
  std::string name;
  TestGraph graph;
};

inline TestGraph ordered_path(int vertices, const std::vector<uint64_t>& colors = {}) {
  std::vector<Edge> edges;
  for (int v = 1; v < vertices; ++v) edges.push_back({v - 1, v});
  return from_edges(vertices, edges, colors);
}

inline TestGraph ordered_cycle(int vertices) {
  std::vector<Edge> edges(vertices);
  for (int v = 0; v < vertices; ++v) edges[v] = {v, (v + 1) % vertices};
  return from_edges(vertices, edges);
}

inline TestGraph shuffled(const TestGraph& graph, uint64_t seed) {
  return relabeled(graph, Random(seed).permutation(graph.vertices));
}

// Two copies, so that no cell is a singleton and the exact check has to look at every row.
inline TestGraph doubled(const TestGraph& graph) { return shuffled(disjoint_union({graph, graph}), 2); }

inline std::vector<Sample> family_samples(int size) {
  std::vector<Sample> samples;
  for (const auto name : family_names()) samples.push_back({std::string(name), family(name, size)});
  return samples;
}

// One graph for each combination of direction, loops, parallel edges, labels and colors.
inline std::vector<Sample> mixed_samples(int vertices, int edges, uint64_t seed = 1) {
  std::vector<Sample> samples;
  for (const Features& features : every_feature_set()) {
    const std::string name =
        "feature set " + std::to_string(samples.size()) + ", seed " + std::to_string(seed);
    samples.push_back({name, mixed_graph(vertices, edges, features, 100 * seed + samples.size())});
  }
  return samples;
}

// Every family and every kind of graph, small enough for the reference.
inline std::vector<Sample> small_samples() {
  std::vector<Sample> samples = family_samples(150);
  for (const Sample& sample : mixed_samples(40, 45)) samples.push_back({sample.name, doubled(sample.graph)});
  return samples;
}

constexpr Features kEveryFeature = {
    .directed = true, .loops = true, .parallel = true, .labels = 3, .colors = 3};

inline Refinement refined_on(cellsplit_context* context, const TestGraph& graph,
                             const cellsplit_refine_options& options = {}) {
  return refined(make_graph(context, graph.view()), options);
}

inline Refinement refined_serially(const TestGraph& graph, const cellsplit_refine_options& options = {}) {
  return refined_on(make_context(CELLSPLIT_CPU, 1), graph, options);
}

// Checks the cells and rounds against a history from weisfeiler_leman(), and the outputs against each other.
inline void check_against(const std::vector<std::vector<int>>& history, const Refinement& result) {
  CHECK(unordered(result.cells) == history.back());
  CHECK(result.stats.rounds == std::ssize(history) - 1);
  CHECK(result.partition == partition_of(result.cells));
  CHECK(result.partition.cells() == result.cells);
  CHECK(result.stats.cells == result.partition.cell_count());
}

}  // namespace cellsplit::test
