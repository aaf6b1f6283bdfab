// Counts the isomorphism classes of all small graphs: too many mean two forms for one graph.
#include <array>
#include <bit>
#include <set>

#include "canon_testing.hpp"

using namespace cellsplit::test;

namespace {

constexpr int kMostVertices = 9;

// Bit w of row v is the arc from v to w.
using Matrix = std::array<unsigned, kMostVertices>;

struct Kind {
  bool directed = false;
  bool loops = false;
  uint64_t color = 0;  // of all vertices: any but 0 keeps a graph off the path for small simple graphs
};

class Census {
 public:
  explicit Census(const Kind& kind) : kind_(kind) {}

  // Every graph arises from a smaller one by adding a vertex of the highest out-degree.
  void add_vertex() {
    const std::set<Matrix> smaller = std::exchange(classes_, {});
    const int added = vertices_++;
    for (const Matrix& base : smaller) {
      for (unsigned out = 0; out < 1U << (kind_.loops ? vertices_ : added); ++out) {
        for (unsigned in = kind_.directed ? 0 : out; in < (kind_.directed ? 1U << added : out + 1); ++in) {
          Matrix grown = base;
          grown[added] = out;
          for (int v = 0; v < added; ++v) grown[v] |= (in >> v & 1) << added;
          const auto exceeds = [&](unsigned row) { return std::popcount(row) > std::popcount(out); };
          if (std::ranges::none_of(grown, exceeds)) classes_.insert(form_under_new_names(grown));
        }
      }
    }
  }

  [[nodiscard]] size_t class_count() const { return classes_.size(); }

  // Most rigid graphs arise only once, so each is tried under other names too.
  bool forms_are_stable() {
    return std::ranges::all_of(classes_,
                               [&](const Matrix& form) { return form_under_new_names(form) == form; });
  }

  // A class holds n! / |Aut| of the labeled graphs.
  uint64_t labeled_graphs() {
    const uint64_t namings = std::stoull(decimal_product(factorial_factors(vertices_)));
    uint64_t total = 0;
    for (const Matrix& form : classes_) total += namings / std::stoull(solver_.group(renamed(form)).order);
    return total;
  }

 private:
  // Refills one graph, as millions pass through here.
  const TestGraph& renamed(const Matrix& matrix) {
    const std::vector<int> old_name = random_.permutation(vertices_);
    graph_.vertices = vertices_;
    graph_.directed = kind_.directed;
    graph_.colors.assign(kind_.color != 0 ? vertices_ : 0, kind_.color);
    graph_.starts.resize(1);
    graph_.degrees.clear();
    graph_.neighbors.clear();
    for (const int v : old_name) {
      for (int w = 0; w < vertices_; ++w) {
        if ((matrix[v] >> old_name[w] & 1) != 0) graph_.neighbors.push_back(w);
      }
      graph_.degrees.push_back(std::popcount(matrix[v]));
      graph_.starts.push_back(graph_.neighbors.size());
    }
    return graph_;
  }

  Matrix form_under_new_names(const Matrix& matrix) {
    const cellsplit_graph_view view = renamed(matrix).view();
    auto form = sized<cellsplit_form>();
    ok(cellsplit_canonize_view(solver_.canon(), &view, nullptr, &form));
    std::array<int, kMostVertices> position{};
    for (int i = 0; i < vertices_; ++i) position.at(form.lab[i]) = i;
    Matrix rows{}, by_lab{};
    for (int i = 0; i < vertices_; ++i) {
      for (size_t k = form.graph->starts[i]; k < form.graph->starts[i + 1]; ++k)
        rows[i] |= 1U << form.graph->neighbors[k];
      for (const int w : graph_.row(form.lab[i])) by_lab[i] |= 1U << position[w];
    }
    if (rows != by_lab) FAIL("the form is not the relabeled graph: " << drawing_of(graph_));
    return rows;
  }

  Kind kind_;
  Solver solver_;
  Random random_{1};
  TestGraph graph_;
  int vertices_ = 0;
  std::set<Matrix> classes_ = {Matrix{}};
};

// `counts` starts with one vertex. Groups are checked while there are few classes.
void check_census(const Kind& kind, const std::vector<size_t>& counts, size_t most_groups = 15'000) {
  CAPTURE(kind.directed, kind.loops, kind.color);
  Census census(kind);
  for (int n = 1; n <= std::ssize(counts); ++n) {
    CAPTURE(n);
    census.add_vertex();
    REQUIRE(census.class_count() == counts[n - 1]);
    CHECK(census.forms_are_stable());
    const int slots = n * (n - 1) / (kind.directed ? 1 : 2) + (kind.loops ? n : 0);
    if (counts[n - 1] <= most_groups) CHECK(census.labeled_graphs() == uint64_t{1} << slots);
  }
}

const std::vector<size_t> kGraphCounts = {1, 2, 4, 11, 34, 156, 1044, 12346, 274668};

}  // namespace

TEST_CASE("the classes of all graphs up to 9 vertices", "[canon]") { check_census({}, kGraphCounts); }

TEST_CASE("the classes of all one-colored graphs up to 8 vertices", "[canon]") {
  check_census({.color = 3}, {kGraphCounts.begin(), kGraphCounts.end() - 1});
}

TEST_CASE("the classes and groups of all one-colored graphs on 9 vertices", "[.][canon-slow]") {
  check_census({.color = 3}, kGraphCounts, kGraphCounts.back());
}

TEST_CASE("the classes of all digraphs up to 5 vertices", "[canon]") {
  check_census({.directed = true}, {1, 3, 16, 218, 9608});
}

TEST_CASE("the classes of all small graphs and digraphs with loops", "[canon]") {
  check_census({.loops = true}, {2, 6, 20, 90, 544, 5096});
  check_census({.directed = true, .loops = true}, {2, 10, 104, 3044});
}
