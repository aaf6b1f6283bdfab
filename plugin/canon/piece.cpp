#include "canon/piece.hpp"

#include <algorithm>

namespace cellsplit {

Certificate certificate_of(const Rows& rows, std::span<const int> lab) {
  std::vector<int> positions(lab.size());
  for (int p = 0; p < rows.vertices; ++p) positions[lab[p]] = p;
  // Degrees need no room: the partition that is being labeled fixes them.
  Certificate certificate(rows.arcs);
  auto next = certificate.begin();
  for (const int v : lab) {
    const auto row = next;
    for (size_t arc = rows.offsets[v]; arc < rows.offsets[v + 1]; ++arc)
      *next++ = pack_arc(positions[rows.targets[arc]], rows.kind(arc));
    std::sort(row, next);
  }
  return certificate;
}

}  // namespace cellsplit
