#include "reference/weisfeiler_leman.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "support/partition.hpp"

namespace cellsplit::test {
namespace {

using Labels = std::multiset<uint64_t>;

// Gives equal keys equal numbers, counted in order of first appearance.
template <class Key>
class Numbering {
 public:
  int operator()(const Key& key) { return numbers_.try_emplace(key, numbers_.size()).first->second; }

 private:
  std::map<Key, int> numbers_;
};

struct Link {
  int neighbor;
  int kind;  // stands for the labels listed towards the neighbor and those listed back
};

std::vector<std::vector<Link>> links_of(const TestGraph& graph) {
  std::map<std::pair<int, int>, std::pair<Labels, Labels>> listed;
  for (const Edge& arc : graph.arcs()) {
    if (arc.from == arc.to) continue;
    listed[{arc.from, arc.to}].first.insert(arc.label);
    listed[{arc.to, arc.from}].second.insert(arc.label);
  }
  Numbering<std::pair<Labels, Labels>> kind;
  std::vector<std::vector<Link>> links(graph.vertices);
  for (const auto& [ends, labels] : listed) links[ends.first].push_back({ends.second, kind(labels)});
  return links;
}

std::vector<int> first_cells(const TestGraph& graph, const std::vector<int>& start) {
  std::vector<Labels> loops(graph.vertices);
  for (const Edge& arc : graph.arcs()) {
    if (arc.from == arc.to) loops[arc.from].insert(arc.label);
  }
  Numbering<std::tuple<int, uint64_t, Labels>> cell;
  std::vector<int> cells(graph.vertices);
  for (int v = 0; v < graph.vertices; ++v)
    cells[v] = cell({start.empty() ? 0 : start[v], graph.color(v), loops[v]});
  return cells;
}

std::vector<int> next_cells(const std::vector<std::vector<Link>>& links, const std::vector<int>& cells) {
  Numbering<std::pair<int, std::vector<std::pair<int, int>>>> cell;
  std::vector<int> next(cells.size());
  for (size_t v = 0; v < cells.size(); ++v) {
    std::vector<std::pair<int, int>> seen;
    for (const Link& link : links[v]) seen.emplace_back(cells[link.neighbor], link.kind);
    std::ranges::sort(seen);
    next[v] = cell({cells[v], seen});
  }
  return next;
}

}  // namespace

std::vector<std::vector<int>> weisfeiler_leman(const TestGraph& graph, const std::vector<int>& start,
                                               int max_rounds) {
  const auto links = links_of(graph);
  std::vector<std::vector<int>> history = {first_cells(graph, start)};
  for (int round = 0; round < max_rounds; ++round) {
    std::vector<int> next = next_cells(links, history.back());
    if (next == history.back()) break;
    history.push_back(std::move(next));
  }
  return history;
}

bool is_equitable_by_definition(const TestGraph& graph, const std::vector<int>& cells) {
  return weisfeiler_leman(graph, cells, 1).back() == unordered(cells);
}

std::vector<int> weisfeiler_leman_classes(const std::vector<TestGraph>& graphs, int max_rounds) {
  const std::vector<int> cells = weisfeiler_leman(disjoint_union(graphs), {}, max_rounds).back();
  Numbering<std::multiset<int>> number;
  std::vector<int> classes;
  auto first = cells.begin();
  for (const TestGraph& graph : graphs) {
    classes.push_back(number(std::multiset<int>(first, first + graph.vertices)));
    first += graph.vertices;
  }
  return classes;
}

}  // namespace cellsplit::test
