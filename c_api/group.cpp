#include "canon/group.hpp"

#include "cellsplit/canon.h"
#include "handles.hpp"

using namespace cellsplit;

struct cellsplit_group {
  Group group;
  std::string order;  // empty until asked for
};

cellsplit_status cellsplit_group_init(cellsplit_group** out, cellsplit_graph* graph,
                                      const cellsplit_watch* watch) {
  return init_handle(out, [&] { return cellsplit_group{Group(enter(graph), read_watch(watch))}; });
}

void cellsplit_group_free(cellsplit_group** group) { free_handle(group); }

cellsplit_status cellsplit_group_get(const cellsplit_group* group, cellsplit_group_view* view) {
  return guarded([&] {
    const Group& self = required(group, "the group").group;
    const auto& [generators, order] = self.symmetries;
    write_struct(view,
                 {.orbit_count = self.orbit_count,
                  .orbits = self.orbits.data(),
                  .generator_count = generators.size(),
                  .generator_starts = self.generator_starts.data(),
                  .points = generators.points.data(),
                  .images = generators.images.data(),
                  .log10_order = order.log10()},
                 "view");
  });
}

cellsplit_status cellsplit_group_order(cellsplit_group* group, const char** decimal) {
  return guarded([&] {
    const char*& text = required(decimal, "decimal");
    if (required(group, "the group").order.empty()) group->order = group->group.symmetries.order.decimal();
    text = group->order.c_str();
  });
}
