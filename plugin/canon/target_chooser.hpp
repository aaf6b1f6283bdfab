#pragma once

#include <optional>
#include <vector>

#include "canon/disjoint_sets.hpp"
#include "cpu/splitter_refiner.hpp"

namespace cellsplit {

// Decides how a node of the search goes on, from its structure alone. Two cells are joined if some but not
// all pairs between them are, or not all by the same kind of arc.
class TargetChooser {
 public:
  TargetChooser(const Rows& rows, const SplitterRefiner& partition);

  // The cell to branch on; or nothing if the joins leave no component with over half of the live vertices, so
  // that decomposition will do better.
  std::optional<int> choose();

 private:
  struct LiveCell {
    int start;
    int joins;
  };

  std::span<const int> tally_row(int v);
  [[nodiscard]] bool is_joined(int from_cell, int to_cell) const;
  bool has_component_above(int cell, int limit);

  const Rows& rows_;
  const SplitterRefiner& partition_;
  std::vector<int> counts_;      // by cell; zero between rows
  std::vector<uint32_t> kinds_;  // by cell
  std::vector<int> tallied_;
  std::vector<LiveCell> live_cells_;
  DisjointSets linked_cells_;
  std::vector<int> linked_vertices_;  // by the first of the linked cells
  std::vector<uint8_t> reached_;
  std::vector<int> queue_;
};

}  // namespace cellsplit
