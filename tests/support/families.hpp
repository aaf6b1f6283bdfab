// Seeded graph families. Vertex numbers are shuffled, since ordered ones flatter every cache.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "support/test_graph.hpp"

namespace cellsplit::test {

// A simple graph with sorted rows on `size` vertices, or the most that the shape allows within `size`.
//
//   random     8n uniformly drawn pairs
//   skewed     8n pairs, each end floor(n * u^4) for uniform u
//   road       a square grid, each edge kept with probability 0.7
//   tree       each vertex joined to a uniformly drawn earlier one
//   grid, path, star, hypercube
//   cubic      a cycle plus a random perfect matching
//   cliques    n/4 disjoint K4s
//   lollipop   a clique on 2 * sqrt(n) vertices, with the others as a path attached to it
//   tailed     a random graph on half of the vertices, with the others as a path attached to it
//   dense      each pair joined with probability 0.5
//   web        a digraph of sites that link within themselves and to a few popular pages
TestGraph family(std::string_view name, int size, uint64_t seed = 1);

std::vector<std::string_view> family_names();

// n * degree / 2 drawn pairs, as in "random" and "skewed", which have degree 16.
TestGraph random_graph(int vertices, int degree, uint64_t seed = 1);
TestGraph skewed_graph(int vertices, int degree, uint64_t seed = 1);

struct Features {
  bool directed = false;
  bool loops = false;
  bool parallel = false;
  int labels = 1;  // how many different values to draw from
  int colors = 1;
};

// Up to `edges` uniformly drawn edges, with the features that the families lack.
TestGraph mixed_graph(int vertices, int edges, const Features& features, uint64_t seed);

// All 32 combinations of features.
std::vector<Features> every_feature_set();

}  // namespace cellsplit::test
