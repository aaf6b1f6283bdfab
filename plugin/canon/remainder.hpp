#pragma once

#include "canon/piece.hpp"
#include "common/host_array.hpp"

namespace cellsplit {

// What an equitable partition leaves open about its graph.
//
// Singletons are gone. Where one kind of arc joins most pairs between two cells, it trades places with the
// missing arcs; so a complete join is gone too, twins become isolated, and a dense graph turns sparse. The
// remainder has the same automorphisms as the piece, and any labeling of it serves the piece.
//
// Its vertices are numbered in cell order.
class Remainder {
 public:
  struct Vertex {
    int original;
    int position;  // in the piece's partition
    int cell;      // the number of its cell's first vertex
    int degree;
    size_t offset;
  };

  Remainder(Host& host, const Piece& piece);

  [[nodiscard]] int size() const { return static_cast<int>(vertices_.size()); }
  [[nodiscard]] const Vertex& operator[](size_t v) const { return vertices_[v]; }

  // Packed arcs, ascending.
  [[nodiscard]] std::span<const uint64_t> row(size_t v) const {
    return {arcs_.data() + vertices_[v].offset, static_cast<size_t>(vertices_[v].degree)};
  }

 private:
  void number_vertices(Host& host, const Piece& piece);
  void prefetch_ahead(const Rows& rows, size_t v, size_t end) const;
  void reduce_row(const Piece& piece, int v, std::vector<uint64_t>& live_arcs);

  HostArray<Vertex> vertices_;
  HostArray<int> numbers_;  // by original vertex; -1 for a singleton
  HostArray<uint64_t> arcs_;
};

}  // namespace cellsplit
