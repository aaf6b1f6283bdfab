#pragma once

#include <memory>

#include "cpu/splitter_refiner.hpp"
#include "cpu/splitter_words.hpp"
#include "graph/graph.hpp"
#include "graph/simple_rows.hpp"
#include "watch.hpp"

namespace cellsplit {

// See cellsplit_hook. It follows the caller's search on a trail of its own, so a child of a node on the
// current path is reached without reading the caller's partition.
//
// Below the root, the caller's positions mirror the refiner's. That puts an individualized vertex at the
// front of its cell, as nauty does, and its neighbors before the other vertices. nauty branches on the first
// of equally good cells, and in a sparse graph that is then the smaller one.
class Hook {
 public:
  // See cellsplit_hook_refine.
  struct Node {
    int* lab;
    int* ptn;
    int level;
    int active;
    int cells;
  };

  struct Outcome {
    int cells;
    int code;
  };

  Hook(std::shared_ptr<Context> context, const TaggedView& tagged, const Watch& watch);
  Hook(const Hook&) = delete;
  Hook& operator=(const Hook&) = delete;
  ~Hook();

  Outcome refine(const Node& node);

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] int vertices() const { return vertices_; }

 private:
  struct Buffers {
    SimpleRows simple;
    WordRefiner<uint64_t> one_word;
    WordRefiner<__uint128_t> two_words;
    SplitterRefiner refiner;
    HostArray<int> marks;  // by level
    HostArray<int> lab;
    HostArray<int> ptn;
  };

  // A finished hook leaves its buffers to the context's next one, since programs run nauty on many graphs.
  struct Spare {
    explicit Spare(Context& /*context*/) {}
    std::unique_ptr<Buffers> buffers;
  };

  const Rows& rows() { return graph_ ? graph_->folded() : own_->simple.listed.rows; }
  Outcome refine_root(const Node& node);
  int refine_by_splitters(int* lab, int* ptn);
  Outcome refine_below_root(const Node& node);
  bool step_down_to(const Node& node);
  void require_each_vertex_once(const int* lab);
  void load_mirrored(const Node& node);
  void remember(int level);
  void poll();

  std::shared_ptr<Context> context_;
  int vertices_;
  Watch watch_;
  Spare& spare_;
  std::unique_ptr<Buffers> own_;
  std::unique_ptr<Graph> graph_;  // null if `simple` holds the graph
  bool starts_with_whole_rounds_ = false;
  int words_ = 0;        // in a set of vertices, if a WordRefiner has the graph
  int first_level_ = 1;  // the trail holds the current path's nodes from this level to the last
  int last_level_ = 0;
  size_t work_since_poll_ = 0;
};

}  // namespace cellsplit
