#include <algorithm>
#include <numeric>

#include "support/constructions.hpp"
#include "support/families.hpp"
#include "support/random.hpp"

namespace cellsplit::test {
namespace {

// Each method returns a graph on 1 to `budget` vertices.
class Nester {
 public:
  Nester(bool simple, uint64_t seed) : simple_(simple), random_(seed) {}

  Construction any(int budget) {
    if (budget < 4 || random_.chance(0.15)) return core(budget);
    switch (random_.below(simple_ ? 10 : 12)) {
      case 0:
        return repeated(budget);
      case 1:
        return side_by_side(budget);
      case 2:
        return complemented(budget);
      case 3:
        return multiplied(budget);
      case 4:
      case 5:
        return blown_up(budget);
      case 6:
        return branched(budget);
      case 7:
        return lookalikes(budget);
      case 8:
      case 9:
        return lifted(budget);
      default:
        return decorated(budget);
    }
  }

 private:
  int between(int low, int high) { return low + random_.below(std::max(1, high - low + 1)); }

  static Construction named(const std::string& name, const TestGraph& graph) {
    return {name + std::to_string(graph.vertices), graph};
  }

  Construction core(int budget) {
    for (;;) {
      Construction drawn = any_core(between(1, std::min(budget, 14)));
      if (drawn.graph.vertices >= 1 && drawn.graph.vertices <= budget) return drawn;
    }
  }

  Construction any_core(int size) {
    const uint64_t seed = random_.next();
    switch (random_.below(simple_ ? 11 : 14)) {
      case 0:
        return named("clique", complete_graph(size / 2));
      case 1:
        return named("empty", from_edges(size / 2, {}));
      case 2:
        return named("cycle", circulant(size, {1}));
      case 3:
        return named("circulant", circulant(size + 4, {between(1, 3), between(2, 7)}));
      case 4:
        return named("tree", family("tree", size, seed));
      case 5:
        return named("path", family("path", size, seed));
      case 6:
        return named("cubic", family("cubic", size + 4, seed));
      case 7:
        return named("random", mixed_graph(size, 2 * size, {}, seed));
      case 8:
        return size % 2 == 0 ? named("petersen", petersen()) : named("paley", paley(13));
      case 9:
        return named("latin", latin_square_graph(between(4, 6), seed));
      case 10:
        return named("multipede", multipede(3 * between(1, 3), seed));
      case 11:
        return named("tournament", paley(size % 2 == 0 ? 3 : 7));
      default:
        return named("mixed", mixed_graph(size / 2, size, every_feature_set()[random_.below(32)], seed));
    }
  }

  // Graphs that refinement cannot tell apart, side by side or as the parts of a larger graph.
  Construction lookalikes(int budget) {
    const int kind = random_.below(5);
    const auto draw = [&] {
      const bool other = random_.chance(0.5);
      switch (kind) {
        case 0:
          return named(other ? "triangles" : "cycle", circulant(6, {other ? 2 : 1}));
        case 1:
          return named("cubic", family("cubic", 8, random_.next()));
        case 2:
          return other ? named("shrikhande", shrikhande()) : named("rook", rook(4));
        case 3:
          return named("chang", chang(random_.below(4)));
        default:
          return named(other ? "twisted_cfi" : "cfi", cfi(complete_graph(4), other));
      }
    };
    Construction first = draw();
    const int room = budget / first.graph.vertices;
    if (room < 2) return room == 1 ? first : core(budget);
    const Construction frame = any(std::min(room, 5));
    std::vector<TestGraph> parts = {first.graph};
    while (std::ssize(parts) < frame.graph.vertices) {
      const Construction next = draw();
      first.recipe += ", " + next.recipe;
      parts.push_back(next.graph);
    }
    return {frame.recipe + "[" + first.recipe + "]", substituted(frame.graph, parts)};
  }

  Construction repeated(int budget) {
    const int count = between(2, 4);
    const Construction part = any(budget / count);
    return {std::to_string(count) + "(" + part.recipe + ")", copies(part.graph, count)};
  }

  Construction side_by_side(int budget) {
    const Construction first = any(between(budget / 3, 2 * budget / 3));
    const Construction second = any(budget - first.graph.vertices);
    const std::string operands = "(" + first.recipe + ", " + second.recipe + ")";
    if (random_.chance(0.5)) return {"join" + operands, join(first.graph, second.graph)};
    return {"union" + operands, disjoint_union({first.graph, second.graph})};
  }

  Construction complemented(int budget) {
    const Construction inner = any(budget);
    return {"complement(" + inner.recipe + ")", complement(inner.graph)};
  }

  Construction multiplied(int budget) {
    const Construction first = any(budget / between(2, 4));
    const Construction second = random_.chance(0.3) && first.graph.vertices * first.graph.vertices <= budget
                                    ? first
                                    : any(std::min(budget / first.graph.vertices, budget / 2));
    const std::string operands = "(" + first.recipe + ", " + second.recipe + ")";
    if (random_.chance(0.3)) return {"tensor" + operands, tensor_product(first.graph, second.graph)};
    return {"cartesian" + operands, cartesian_product(first.graph, second.graph)};
  }

  Construction lifted(int budget) {
    const int sheets = between(2, 4);
    const Construction base = any(budget / sheets);
    return {"lift" + std::to_string(sheets) + "(" + base.recipe + ")",
            lift(base.graph, sheets, random_.next())};
  }

  // Twins, and larger modules.
  Construction blown_up(int budget) {
    const Construction frame = any(budget / between(2, 4));
    const int room = std::min(budget / frame.graph.vertices, budget / 2);
    const Construction usual = any(room);
    const Construction rare = random_.chance(0.5) ? usual : any(room);
    std::vector<TestGraph> parts(frame.graph.vertices);
    for (TestGraph& part : parts) part = random_.chance(0.3) ? rare.graph : usual.graph;
    return {frame.recipe + "[" + usual.recipe + " or " + rare.recipe + "]", substituted(frame.graph, parts)};
  }

  Construction branched(int budget) {
    const Construction trunk = any(budget / between(2, 4));
    std::vector<int> roots(trunk.graph.vertices);
    std::iota(roots.begin(), roots.end(), 0);
    if (random_.chance(0.5)) {
      roots.resize(between(1, trunk.graph.vertices));
      for (int& root : roots) root = random_.below(trunk.graph.vertices);
    }
    const int room = (budget - trunk.graph.vertices) / static_cast<int>(roots.size());
    const uint64_t seed = random_.next();
    const Construction branch =
        random_.chance(0.5) ? any(room) : named("tree", family("tree", between(1, std::min(room, 9)), seed));
    return {"branches(" + trunk.recipe + ", " + branch.recipe + ")",
            with_branches(trunk.graph, roots, branch.graph)};
  }

  // Changes a part uniformly, which keeps its symmetries but sets it apart from the others.
  Construction decorated(int budget) {
    Construction inner = any(budget);
    TestGraph& graph = inner.graph;
    const uint64_t value = random_.chance(0.5) ? 1 : uint64_t{1} << 63;
    switch (random_.below(4)) {
      case 0:
        return {"colored(" + inner.recipe + ")", with_color(graph, value)};
      case 1:
        graph.labels.assign(graph.neighbors.size(), value);
        return {"labeled(" + inner.recipe + ")", graph};
      case 2:
        return {"looped(" + inner.recipe + ")", cartesian_product(graph, from_edges(1, {{0, 0}}))};
      default:
        return {"doubled(" + inner.recipe + ")", tensor_product(graph, from_edges(1, {{0, 0}, {0, 0}}))};
    }
  }

  bool simple_;
  Random random_;
};

}  // namespace

Construction nested_graph(int budget, bool simple, uint64_t seed) { return Nester(simple, seed).any(budget); }

}  // namespace cellsplit::test
