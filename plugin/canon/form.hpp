#pragma once

#include <span>

#include "cpu/small_graph.hpp"
#include "graph/graph.hpp"

namespace cellsplit {

// Names the canonical form. Whatever changes any graph's labeling, or the hash of a form, needs a new tag.
constexpr const char* kFormTag = "cf1";

// A graph with its vertices renamed. It keeps its arrays for the next one.
struct Form {
  // Vertex lab[i] becomes vertex i.
  void assign(Graph& graph, std::span<const int> lab);

  // Takes the graph as it is.
  void assign(Host& host, const SmallGraph& graph, bool as_directed);

  [[nodiscard]] Hash128 hash(const Host& host) const;

  // Whether this is exactly the other graph, colors and labels included.
  [[nodiscard]] bool equals(Graph& other) const;

  bool directed = false;
  HostRows arcs;
  HostArray<uint64_t> colors;  // empty if all are zero

 private:
  void fill_by_mirrors(Host& host, const ListedRows& given, std::span<const int> lab);
  void fill_and_sort(const Host& host, const ListedRows& given);

  HostArray<uint32_t> cursors_;
  HostArray<int> new_names_;
  HostArray<int> degrees_;
};

}  // namespace cellsplit
