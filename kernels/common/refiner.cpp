#include "common/refiner.hpp"

#include <vector>

namespace cellsplit {

void require_permutation(const int* lab, int vertices) {
  std::vector<int> positions(vertices, -1);
  for (int i = 0; i < vertices; ++i) {
    const int v = lab[i];
    if (v < 0 || v >= vertices) {
      fail(Status::invalid_argument, "lab[", i, "] is ", v, ", which is out of range for ", vertices,
           " vertices");
    }
    if (positions[v] >= 0)
      fail(Status::invalid_argument, "lab[", i, "] repeats the vertex ", v, " of lab[", positions[v], "]");
    positions[v] = i;
  }
}

}  // namespace cellsplit
