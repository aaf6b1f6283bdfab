#include "support/refinement.hpp"

#include <ostream>

namespace cellsplit::test {

Refinement refined(cellsplit_graph* graph, cellsplit_refine_options options) {
  auto info = sized<cellsplit_graph_info>();
  ok(cellsplit_graph_describe(graph, &info));
  const std::vector<int> unread(info.vertices, -1);
  options.from_colors = 1;
  return refined_below({unread, unread}, graph, options);
}

Refinement refined_below(const Partition& start, cellsplit_graph* graph, cellsplit_refine_options options) {
  Refinement result{.partition = start,
                    .cells = std::vector<int>(start.lab.size(), -1),
                    .stats = sized<cellsplit_refine_stats>()};
  options.size = sizeof options;
  options.cells = result.cells.data();
  options.want_hash = 1;
  ok(cellsplit_refine(graph, result.partition.lab.data(), result.partition.ptn.data(), &options,
                      &result.stats));
  result.hash = text_of(result.stats.hash);
  return result;
}

std::ostream& operator<<(std::ostream& out, const Refinement& refinement) {
  return out << refinement.stats.cells << " cells after " << refinement.stats.rounds << " rounds, "
             << refinement.hash;
}

}  // namespace cellsplit::test
