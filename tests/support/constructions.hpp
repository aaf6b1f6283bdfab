// Graphs with much symmetry or much regularity, and ways to build larger ones from them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/test_graph.hpp"

namespace cellsplit::test {

TestGraph complete_graph(int vertices);

// Joins v to v + step, modulo `vertices`, for each step.
TestGraph circulant(int vertices, const std::vector<int>& steps);

// Strongly regular graphs.
TestGraph paley(int prime);  // a tournament if the prime is 3 modulo 4
TestGraph petersen();
TestGraph rook(int side);
TestGraph shrikhande();      // the parameters of rook(4)
TestGraph chang(int which);  // 0 is the line graph of K8; 1 to 3 share its parameters
TestGraph latin_square_graph(int side, uint64_t seed);

// The graph of Cai, Fürer and Immerman over a simple base. Twisting one edge of a connected base gives a
// graph that is not isomorphic, though refinement cannot tell.
TestGraph cfi(const TestGraph& base, bool twisted);

// Pairs of vertices under random parity constraints. Large ones take a search exponential time.
TestGraph multipede(int pairs, uint64_t seed);

// These keep colors and direction. The complement keeps loops and drops labels.
TestGraph complement(const TestGraph& graph);
TestGraph copies(const TestGraph& graph, int count);
TestGraph join(const TestGraph& first, const TestGraph& second);
TestGraph cartesian_product(const TestGraph& first, const TestGraph& second);
TestGraph tensor_product(const TestGraph& first, const TestGraph& second);

// Replaces vertex v by parts[v], and each arc between two vertices by all arcs between their parts.
TestGraph substituted(const TestGraph& graph, const std::vector<TestGraph>& parts);

// Ties the first vertex of a new copy of `branch` to each of `roots`.
TestGraph with_branches(const TestGraph& graph, const std::vector<int>& roots, const TestGraph& branch);

// A covering graph, which refinement cannot tell from `sheets` copies. Each edge shifts the sheets by a
// random amount, so rotating them is an automorphism.
TestGraph lift(const TestGraph& graph, int sheets, uint64_t seed);

TestGraph with_color(TestGraph graph, uint64_t color);

struct Construction {
  std::string recipe;
  TestGraph graph;
};

// A random nesting of all of the above, on at most `budget` vertices. Unless it is `simple`, it may have
// colors, labels, arcs, loops and parallel edges.
Construction nested_graph(int budget, bool simple, uint64_t seed);

}  // namespace cellsplit::test
