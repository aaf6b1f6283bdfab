// What the tests of canonical forms share: one context's calls, and the checks that every answer must pass.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "reference/automorphisms.hpp"
#include "refine_testing.hpp"
#include "support/canonical.hpp"
#include "support/constructions.hpp"

namespace cellsplit::test {

// Reuses one handle, so that state left over from an earlier graph shows.
class Solver {
 public:
  explicit Solver(Context context = make_context(CELLSPLIT_CPU, 1))
      : context_(std::move(context)), canon_(make_canon(context_)) {}

  [[nodiscard]] cellsplit_canon* canon() const { return canon_; }
  [[nodiscard]] Graph handle(const TestGraph& graph) const { return make_graph(context_, graph.view()); }
  [[nodiscard]] Form form(const TestGraph& graph) const { return form_of(canon_, graph.view()); }
  [[nodiscard]] Symmetries group(const TestGraph& graph) const { return symmetries_of(handle(graph)); }

 private:
  Context context_;
  Canon canon_;
};

inline bool is_form_of(const Form& form, const TestGraph& graph) {
  const auto all_zero = [](const std::vector<uint64_t>& values) {
    return !values.empty() && std::ranges::count(values, 0) == std::ssize(values);
  };
  const auto key = [](const Edge& arc) { return std::tuple(arc.from, arc.to, arc.label); };
  return is_isomorphism(form.graph, graph, form.lab) && std::ranges::is_sorted(form.graph.arcs(), {}, key) &&
         !all_zero(form.graph.labels) && !all_zero(form.graph.colors);
}

// Checks that the form is the graph relabeled by `lab`, and that other numberings and layouts give it too.
inline Form checked_form(const Solver& solver, const TestGraph& graph, int relabelings = 2) {
  Form form = solver.form(graph);
  CHECK(is_form_of(form, graph));
  for (int seed = 1; seed <= relabelings; ++seed) {
    CAPTURE(seed);
    const TestGraph other = scattered(shuffled(graph, seed), seed);
    const Form other_form =
        seed % 2 == 0 ? solver.form(other) : form_of(solver.canon(), solver.handle(other));
    CHECK(is_form_of(other_form, other));
    CHECK(other_form.same_class(form));
  }
  return form;
}

inline Permutation permutation_of(const Moves& moves, int points) {
  Permutation permutation(points);
  std::iota(permutation.begin(), permutation.end(), 0);
  for (const auto& [point, image] : moves) permutation.at(point) = image;
  return permutation;
}

// Looks only at the rows that move, since a large graph can have as many generators as vertices.
inline bool is_automorphism(const TestGraph& graph, Moves moves) {
  std::ranges::sort(moves);
  std::vector<int> points, images;
  for (const auto& [point, image] : moves) {
    points.push_back(point);
    images.push_back(image);
  }
  const auto image_of = [&](int v) {
    const auto found = std::ranges::lower_bound(points, v);
    return found != points.end() && *found == v ? moves[found - points.begin()].second : v;
  };
  const auto row_of = [&](int v, bool mapped) {
    std::vector<std::pair<int, uint64_t>> row;
    for (size_t i = graph.starts[v]; i < graph.starts[v] + graph.degrees[v]; ++i) {
      row.emplace_back(mapped ? image_of(graph.neighbors[i]) : graph.neighbors[i],
                       graph.labels.empty() ? 0 : graph.labels[i]);
    }
    std::ranges::sort(row);
    return row;
  };
  std::ranges::sort(images);
  if (images != points || std::ranges::adjacent_find(points) != points.end()) return false;
  // Arcs from a fixed vertex to a moved one are not in those rows.
  if (graph.directed) return is_isomorphism(graph, graph, permutation_of(moves, graph.vertices));
  return std::ranges::all_of(moves, [&](const std::pair<int, int>& move) {
    return graph.color(move.first) == graph.color(move.second) &&
           row_of(move.first, true) == row_of(move.second, false);
  });
}

inline std::vector<int> orbits_under(const std::vector<Moves>& generators, int points) {
  std::vector<int> lowest = permutation_of({}, points);
  const auto find = [&](int v) {
    while (lowest[v] != v) v = lowest[v] = lowest[lowest[v]];
    return v;
  };
  for (const Moves& moves : generators) {
    for (const auto& [point, image] : moves) {
      const int first = find(point);
      const int second = find(image);
      lowest[std::max(first, second)] = std::min(first, second);
    }
  }
  for (int v = 0; v < points; ++v) lowest[v] = find(v);
  return lowest;
}

inline double log10_of(const std::string& decimal) {
  return std::log10(std::stod("0." + decimal.substr(0, 20))) + static_cast<double>(decimal.size());
}

// Checks that the generators are automorphisms with the stated orbits and, on a small graph, the stated
// order.
inline Symmetries checked_group(const Solver& solver, const TestGraph& graph) {
  constexpr int kSchreierSimsPoints = 128;
  Symmetries group = solver.group(graph);
  REQUIRE(std::ranges::all_of(group.generators,
                              [&](const Moves& moves) { return is_automorphism(graph, moves); }));
  CHECK((group.orbits == orbits_under(group.generators, graph.vertices)));
  int orbit_count = 0;
  for (int v = 0; v < graph.vertices; ++v) orbit_count += group.orbits[v] == v ? 1 : 0;
  CHECK(group.orbit_count == orbit_count);
  CHECK(std::abs(group.log10_order - log10_of(group.order)) < 1e-9 * (1 + group.log10_order));
  if (graph.vertices <= kSchreierSimsPoints) {
    std::vector<Permutation> generators;
    for (const Moves& moves : group.generators) generators.push_back(permutation_of(moves, graph.vertices));
    CHECK(generated_order(graph.vertices, generators) == group.order);
  }
  return group;
}

inline void check_group(const Solver& solver, const TestGraph& graph, const ReferenceGroup& expected) {
  const Symmetries group = checked_group(solver, graph);
  CHECK(group.order == expected.order);
  CHECK(group.orbits == expected.orbits);
}

// Checks that the verdict, the mapping, the forms and the hashes tell the same story.
inline bool checked_isomorphic(const Solver& solver, const TestGraph& first, const TestGraph& second) {
  const auto mapping = isomorphism(solver.handle(first), solver.handle(second));
  if (mapping) CHECK(is_isomorphism(first, second, *mapping));
  const Form first_form = solver.form(first);
  const Form second_form = solver.form(second);
  CHECK((drawing_of(first_form.graph) == drawing_of(second_form.graph)) == mapping.has_value());
  CHECK((first_form.hash == second_form.hash) == mapping.has_value());
  return mapping.has_value();
}

// 2, 3, ..., n
inline std::vector<int> factorial_factors(int n) {
  std::vector<int> factors;
  for (int factor = 2; factor <= n; ++factor) factors.push_back(factor);
  return factors;
}

// Graphs that refinement alone does not solve, one or more for each way that the library goes on from there.
inline std::vector<Sample> symmetric_samples() {
  const TestGraph arc = from_arcs(2, {{0, 1}});
  std::vector<Sample> samples = {
      {"Petersen", petersen()},
      {"Petersen, colored", with_color(petersen(), 1)},
      {"cycle", ordered_cycle(40)},
      {"circulant", circulant(36, {1, 6, 15})},
      {"clique", complete_graph(20)},
      {"no edges", from_edges(20, {})},
      {"complete bipartite", join(from_edges(9, {}), from_edges(9, {}))},
      {"crown", tensor_product(complete_graph(12), complete_graph(2))},
      {"cocktail party", complement(copies(complete_graph(2), 11))},
      {"Paley", paley(29)},
      {"Paley tournament", paley(19)},
      {"rook", rook(6)},
      {"Latin square", latin_square_graph(6, 1)},
      {"CFI", cfi(petersen(), false)},
      {"twisted CFI", cfi(petersen(), true)},
      {"multipede", multipede(18, 1)},
      {"torus", cartesian_product(ordered_cycle(6), ordered_cycle(8))},
      {"cycles of three lengths",
       disjoint_union({copies(ordered_cycle(5), 3), ordered_cycle(7), ordered_cycle(15)})},
      {"lookalike components", disjoint_union({rook(4), shrikhande(), rook(4), shrikhande()})},
      {"joined lookalikes", join(rook(4), shrikhande())},
      {"twins on a cycle", substituted(ordered_cycle(7), std::vector(7, complete_graph(3)))},
      {"cycles on a cycle", substituted(ordered_cycle(5), std::vector(5, ordered_cycle(5)))},
      {"trees on Petersen", with_branches(petersen(), permutation_of({}, 10), family("tree", 7))},
      {"labeled torus",
       cartesian_product(from_edges(4, {{0, 1, 1}, {1, 2, 2}, {2, 3, 1}, {3, 0, 2}}), ordered_cycle(6))},
      {"directed torus", cartesian_product(paley(3), paley(7))},
      {"arcs", copies(arc, 12)},
      {"one-way join", substituted(arc, {petersen(), petersen()})},
      {"loops and parallel edges",
       cartesian_product(from_edges(2, {{0, 0}, {1, 1}, {0, 1}, {0, 1}}), petersen())}};
  for (int which = 0; which < 4; ++which) samples.push_back({"Chang " + std::to_string(which), chang(which)});
  for (Sample& sample : samples) sample.graph = shuffled(sample.graph, 7);
  return samples;
}

}  // namespace cellsplit::test
