#include "refine/quotient.hpp"

#include "cellsplit/refine.h"
#include "handles.hpp"

using namespace cellsplit;

struct cellsplit_quotient {
  std::vector<int> cell_sizes;
  std::vector<cellsplit_quotient_arc> arcs;
};

cellsplit_status cellsplit_quotient_init(cellsplit_quotient** out, cellsplit_graph* graph, const int* lab,
                                         const int* ptn) {
  return init_handle(out, [&] {
    Graph& self = enter(graph);
    self.context().require_array(lab, self.vertices(), Memory::host, "lab");
    self.context().require_array(ptn, self.vertices(), Memory::host, "ptn");
    cellsplit_quotient quotient;
    quotient.cell_sizes =
        trace_quotient(self, lab, ptn, [&](int from, int to, uint64_t label, uint64_t count) {
      quotient.arcs.push_back({from, to, label, count});
    });
    return quotient;
  });
}

void cellsplit_quotient_free(cellsplit_quotient** quotient) { free_handle(quotient); }

cellsplit_status cellsplit_quotient_get(const cellsplit_quotient* quotient, cellsplit_quotient_view* view) {
  return guarded([&] {
    const auto& [cell_sizes, arcs] = required(quotient, "the quotient");
    write_struct(view,
                 {.cells = static_cast<int>(cell_sizes.size()),
                  .cell_sizes = cell_sizes.data(),
                  .arc_count = arcs.size(),
                  .arcs = arcs.data()},
                 "view");
  });
}
