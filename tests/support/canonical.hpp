// The calls of cellsplit/canon.h, with their outputs as values.
#pragma once

#include <iosfwd>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cellsplit/canon.h"
#include "support/handles.hpp"
#include "support/test_graph.hpp"

namespace cellsplit::test {

using Canon = Handle<cellsplit_canon, cellsplit_canon_free>;
using Group = Handle<cellsplit_group, cellsplit_group_free>;

Canon make_canon(cellsplit_context* context);

struct Form {
  std::vector<int> lab;
  TestGraph graph;
  std::string hash;

  // Whether the graphs' arrays and the hashes are equal, as they are for isomorphic inputs.
  [[nodiscard]] bool same_class(const Form& other) const;

  bool operator==(const Form& other) const { return lab == other.lab && same_class(other); }
};

Form form_of(cellsplit_canon* canon, cellsplit_graph* graph, const cellsplit_watch* watch = nullptr);
Form form_of(cellsplit_canon* canon, const cellsplit_graph_view& view,
             const cellsplit_watch* watch = nullptr);

// Of the handle's latest form.
std::string hash_of(cellsplit_canon* canon);

// Each point that a permutation moves, with its image.
using Moves = std::vector<std::pair<int, int>>;

struct Symmetries {
  int orbit_count = 0;
  std::vector<int> orbits;
  std::vector<Moves> generators;
  double log10_order = 0;
  std::string order;

  bool operator==(const Symmetries&) const = default;
};

Symmetries symmetries_of(cellsplit_graph* graph, const cellsplit_watch* watch = nullptr);

// The mapping from the first graph's vertices to the second's, if they are isomorphic.
std::optional<std::vector<int>> isomorphism(cellsplit_graph* first, cellsplit_graph* second);

std::ostream& operator<<(std::ostream& out, const Form& form);
std::ostream& operator<<(std::ostream& out, const Symmetries& symmetries);

}  // namespace cellsplit::test
