#include "refine/quotient.hpp"

#include <algorithm>
#include <utility>

#include "refine/refine.hpp"

namespace cellsplit {

std::vector<int> trace_quotient(Graph& graph, const int* lab, const int* ptn,
                                const QuotientArcSink& add_arc) {
  if (!is_equitable(graph, {lab, ptn}))
    fail(Status::invalid_argument, "the partition is not equitable, so it has no quotient graph");
  std::vector<int> cell_sizes;
  std::vector<int> cell_of(graph.vertices());
  std::vector<int> first_vertices;
  for (int p = 0; p < graph.vertices(); ++p) {
    if (p == 0 || ptn[p - 1] == 0) {
      first_vertices.push_back(lab[p]);
      cell_sizes.push_back(0);
    }
    ++cell_sizes.back();
    cell_of[lab[p]] = static_cast<int>(first_vertices.size() - 1);
  }

  const ListedRows& listed = graph.listed();
  LabeledArcs row;
  for (const int v : first_vertices) {
    row.clear();
    for (size_t arc = listed.offsets[v]; arc < listed.offsets[v + 1]; ++arc)
      row.emplace_back(cell_of[listed.targets[arc]], listed.label(arc));
    std::sort(row.begin(), row.end());
    for (auto run = row.begin(), end = run; run != row.end(); run = end) {
      end = std::find_if(run, row.end(), [&](const auto& arc) { return arc != *run; });
      add_arc(cell_of[v], run->first, run->second, end - run);
    }
  }
  return cell_sizes;
}

}  // namespace cellsplit
