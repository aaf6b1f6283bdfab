#pragma once

#include "canon/disjoint_sets.hpp"
#include "canon/piece.hpp"
#include "canon/symmetries.hpp"
#include "canon/target_chooser.hpp"

namespace cellsplit {

// Individualization and refinement, depth first. A node branches on the vertices of one cell; it is a leaf
// once its partition falls apart, and label_piece finishes it.
//
// The canonical leaf is the one with the greatest trace, and then the greatest certificate. A branch ends as
// soon as its trace falls behind the best leaf's. A leaf that equals the best gives an automorphism, and only
// one vertex of each orbit is tried. The group's order is the product of the orbit sizes along the best path.
class Search {
 public:
  // The refiner holds the core's partition, and is used until the search is done.
  Search(const Effort& effort, const Rows& rows, SplitterRefiner& refiner);

  // Goes on until done, or until that many branches in all have turned out unlike the best.
  void run(int64_t most_setbacks);

  // Of the automorphisms found so far.
  DisjointSets& orbits() { return orbits_; }

  Symmetries take_result(std::span<int> lab);

 private:
  static constexpr int kNone = -1;

  struct Node {
    int mark;
    size_t trace_length;
    int cell;
    int chosen = kNone;

    // Filled when the search comes back for a second child; the first one leads the list.
    std::vector<int> children;
    DisjointSets child_orbits;  // over indexes into `children`
    size_t next_child = 1;
    size_t generators_seen = 0;
  };

  void push_node(int cell);
  void pop_node();
  int next_child(Node& node);
  void update_child_orbits(Node& node);
  [[nodiscard]] bool fixes_path_to_node(size_t generator) const;
  void record_orbit_size(Node& node);
  void visit(int vertex);
  bool keeps_up(uint64_t step);
  void visit_leaf();
  bool retraces_best();
  void accept_automorphism();
  bool maps_best_onto_leaf();
  void merge_orbits(size_t first_generator);

  [[nodiscard]] size_t depth() const { return path_.size() - 1; }

  const Effort& effort_;
  const Rows& rows_;
  SplitterRefiner& refiner_;
  TargetChooser chooser_;
  std::vector<Node> path_;
  std::vector<uint8_t> is_chosen_;  // by vertex: at a node above the last one
  int64_t setbacks_ = 0;
  size_t work_since_poll_ = 0;

  std::vector<uint64_t> best_trace_;
  size_t trace_length_ = 0;
  bool is_ahead_ = true;  // the path has beaten the best leaf, and its first leaf will replace that
  std::vector<int> best_path_;
  size_t shared_with_best_ = 0;  // how many choices
  std::vector<int> best_lab_;
  GroupOrder best_leaf_order_;
  std::vector<int> orbit_sizes_;  // along the best path

  Generators generators_;
  DisjointSets orbits_;
  size_t fixed_by_all_ = SIZE_MAX;  // how many choices of the path every generator fixes

  std::vector<int> leaf_lab_;
  std::vector<int> by_vertex_;
  std::vector<uint64_t> arc_marks_;
};

}  // namespace cellsplit
