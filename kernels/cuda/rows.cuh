// Rows on the device, and the loop that spreads them evenly over warps, whatever their lengths.
#pragma once

#include "cuda/count_copies.cuh"
#include "cuda/device.cuh"
#include "cuda/team.cuh"

namespace cellsplit {

// A row longer than RowsView::piece_length is a hub, and is read in pieces by several warps.
struct HubPiece {
  int vertex;
  int index;
};

struct RowsView : Rows {
  const HubPiece* pieces = nullptr;
  int piece_count = 0;
  int piece_length = 0;
  int row_width = 1;  // how many lanes share a row of usual length; a power of two

  [[nodiscard]] __device__ bool is_hub(int length) const { return length > piece_length; }
};

class CudaRows final : public DeviceRows {
 public:
  [[nodiscard]] const Rows& rows() const override { return view; }

  RowsView view;
  DeviceArray<size_t> offsets;
  DeviceArray<int> targets;
  DeviceArray<uint32_t> kinds;
  DeviceArray<HubPiece> pieces;
  ArcCopies copies;
};

// The arcs that one lane offers to its warp.
struct Span {
  int vertex = -1;  // or -1 if it offers none
  int length = 0;
  size_t begin = 0;
};

// Calls body(span) on whole warps, so that the spans cover the rows of vertex_at(0 .. count), hubs apart.
// vertex_at may return -1 to skip one.
template <class VertexAt, class Body>
__device__ void for_each_row(const Team& team, const RowsView& rows, unsigned count, VertexAt vertex_at,
                             Body body) {
  // With few rows, each warp takes fewer than it has lanes, so that more warps share the work.
  const unsigned batch = min(kWarp, (count + team.warps() - 1) / team.warps());
  for (unsigned first = team.warp() * batch; first < count; first += team.warps() * batch) {
    Span span;
    const int v =
        static_cast<unsigned>(lane()) < batch && first + lane() < count ? vertex_at(first + lane()) : -1;
    if (v >= 0) {
      const size_t begin = rows.offsets[v];
      const int length = static_cast<int>(rows.offsets[v + 1] - begin);
      if (!rows.is_hub(length)) span = {v, length, begin};
    }
    body(span);
  }
}

// Likewise for the pieces of the hubs with wanted(vertex).
template <class Wanted, class Body>
__device__ void for_each_hub_piece(const Team& team, const RowsView& rows, Wanted wanted, Body body) {
  // A hub's pieces are neighbors in the list, so the lanes of a warp take far-apart ones.
  for (size_t first = team.warp(); first < static_cast<size_t>(rows.piece_count); first += team.threads()) {
    const size_t i = first + (size_t{team.warps()} * lane());
    Span span;
    if (i < static_cast<size_t>(rows.piece_count) && wanted(rows.pieces[i].vertex)) {
      const auto [v, index] = rows.pieces[i];
      const int skipped = index * rows.piece_length;
      span = {v, min(rows.piece_length, rows.degree(v) - skipped), rows.offsets[v] + skipped};
    }
    body(span);
  }
}

// What one lane reads of a span: every `width`-th arc, from the one at `first`.
struct Share {
  int owner;  // the lane that offered the span
  int width;
  int first;
  int length;
  size_t begin;

  // Calls use(arc, target, fetch(target)). The loads of several arcs are in flight at once.
  template <class Fetch, class Use>
  __device__ void for_each_arc(const RowsView& rows, Fetch fetch, Use use) const {
    constexpr int kInFlight = 4;
    for (int i = first; i < length; i += kInFlight * width) {
      int targets[kInFlight];
      decltype(fetch(0)) fetched[kInFlight] = {};
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) {
        if (i + (k * width) < length) targets[k] = __ldg(rows.targets + begin + i + (k * width));
      }
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) {
        if (i + (k * width) < length) fetched[k] = fetch(targets[k]);
      }
#pragma unroll
      for (int k = 0; k < kInFlight; ++k) {
        if (i + (k * width) < length) use(begin + i + (k * width), targets[k], fetched[k]);
      }
    }
  }
};

// Deals the warp's spans out: short ones to groups of rows.row_width lanes, long ones to the whole warp.
// step(share, offset) runs on all lanes; the span of lane l is being read by the group l - offset, if there
// is one.
template <class Step>
__device__ void share_spans(const RowsView& rows, Span span, Step step) {
  constexpr int kMostArcsPerLane = 16;
  const bool is_long = span.length > kMostArcsPerLane * rows.row_width;
#pragma unroll 1
  for (int pass = 0; pass < 2; ++pass) {
    const int width = pass == 0 ? rows.row_width : kWarp;
    const int groups = kWarp / width;
    const int length = is_long == (pass == 1) ? span.length : 0;
    for (unsigned pending = __ballot_sync(kFullWarp, length > 0); pending != 0;) {
      const int offset = first_lane(pending) & -groups;
      const int owner = offset + (lane() >> first_lane(width));
      step(Share{owner, width, lane() & (width - 1), __shfl_sync(kFullWarp, length, owner),
                 __shfl_sync(kFullWarp, span.begin, owner)},
           offset);
      pending &= ~((kFullWarp >> (kWarp - groups)) << offset);
    }
  }
}

// Calls visit(vertex, arc, target) for every arc.
template <class Visit>
__device__ void for_each_arc(const Team& team, const RowsView& rows, Visit visit) {
  const auto read = [&](Span span) {
    share_spans(rows, span, [&](const Share& share, int /*offset*/) {
      const int v = __shfl_sync(kFullWarp, span.vertex, share.owner);
      share.for_each_arc(rows, [](int /*target*/) { return 0; },
                         [&](size_t arc, int target, int /*fetched*/) { visit(v, arc, target); });
    });
  };
  for_each_row(team, rows, rows.vertices, [](unsigned v) { return static_cast<int>(v); }, read);
  for_each_hub_piece(team, rows, [](int /*v*/) { return true; }, read);
}

}  // namespace cellsplit
