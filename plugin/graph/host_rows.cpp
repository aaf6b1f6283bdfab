#include "graph/host_rows.hpp"

#include <algorithm>
#include <climits>
#include <span>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "cpu/parallel.hpp"
#include "cpu/sort.hpp"

namespace cellsplit {
namespace {

[[noreturn]] void fail_on_first_stray_neighbor(const GraphView& view) {
  for (size_t v = 0;; ++v) {
    for (size_t arc = view.starts[v], end = arc + degree_in(view, v); arc < end; ++arc)
      checked_neighbor(view, v, arc);
  }
}

// The first arc from `from` to `to` or beyond. Free of branches that depend on the data.
size_t lower_arc(const Rows& rows, int from, int to) {
  size_t arc = rows.offsets[from];
  size_t length = rows.offsets[from + 1] - arc;
  if (length == 0) return arc;
  for (; length > 1; length -= length / 2) arc += rows.targets[arc + (length / 2) - 1] < to ? length / 2 : 0;
  return arc + static_cast<size_t>(rows.targets[arc] < to);
}

// Whether the arc of `v` that has `earlier` parallel arcs before it has a counterpart.
bool is_mirrored(const ListedRows& listed, int v, size_t arc, size_t earlier) {
  const int target = listed.targets[arc];
  const size_t mirror = lower_arc(listed.rows, target, v) + earlier;
  return mirror < listed.offsets[target + 1] && listed.targets[mirror] == v &&
         listed.label(mirror) == listed.label(arc);
}

[[noreturn]] void fail_on_first_one_way_arc(const ListedRows& listed) {
  for (int v = 0;; ++v) {
    for (size_t arc = listed.offsets[v]; arc < listed.offsets[v + 1]; ++arc) {
      const int target = listed.targets[arc];
      const size_t earlier = arc - lower_arc(listed.rows, v, target);
      if (is_mirrored(listed, v, arc, earlier)) continue;
      const char* detail = !listed.labels.empty() ? " with the same labels" : earlier > 0 ? " as often" : "";
      fail(Status::invalid_graph, "the graph is declared undirected but is asymmetric: vertex ", v, " lists ",
           target, ", and vertex ", target, " does not list ", v, detail);
    }
  }
}

// How many upward arcs into the vertices [low, high) find their mirror at the target's cursor.
uint64_t count_mirrored(const ListedRows& listed, size_t* cursors, int low, int high) {
  const Rows rows = listed.rows;
  const uint64_t* labels = listed.labels.empty() ? nullptr : listed.labels.data();
  uint64_t found = 0;
  for (int v = 0; v < high; ++v) {
    // Where all lower vertices have had their turn, the row's own cursor has passed the arcs to them.
    const size_t end = rows.offsets[v + 1];
    size_t arc = low == 0 ? cursors[v] : lower_arc(rows, v, std::max(low, v));
    while (arc < end && rows.targets[arc] <= v) ++arc;
    for (; arc < end && rows.targets[arc] < high; ++arc) {
      const size_t mirror = std::min(cursors[rows.targets[arc]]++, rows.arcs - 1);
      found += static_cast<uint64_t>(rows.targets[mirror] == v &&
                                     (labels == nullptr || labels[mirror] == labels[arc]));
    }
  }
  for (int v = low; v < high; ++v) {
    if (cursors[v] > rows.offsets[v + 1]) fail_on_first_one_way_arc(listed);
  }
  return found;
}

}  // namespace

void HostRows::lay_out(Host& host, int vertices, const int* degrees) {
  offsets.reset(host, size_t{1} + vertices);
  offsets[vertices] = parallel_scan(
      host, vertices, [&](size_t v) { return degrees[v]; },
      [&](size_t v, size_t before) { offsets[v] = before; });
  targets.reset(host, offsets[vertices]);
  int max_degree = 0;
  for (int v = 0; v < vertices; ++v) max_degree = std::max(max_degree, degrees[v]);
  rows = {.vertices = vertices,
          .max_degree = max_degree,
          .arcs = targets.size(),
          .offsets = offsets.data(),
          .targets = targets.data()};
}

void HostRows::sort_row_of(size_t v, RowScratch& spare) {
  if (labels.empty()) return sort_row(targets.data() + offsets[v], rows.degree(v), spare.targets);
  LabeledArcs& scratch = spare.labeled;
  scratch.clear();
  for (size_t arc = offsets[v]; arc < offsets[v + 1]; ++arc) scratch.emplace_back(targets[arc], labels[arc]);
  std::sort(scratch.begin(), scratch.end());
  for (size_t arc = offsets[v]; arc < offsets[v + 1]; ++arc)
    std::tie(targets[arc], labels[arc]) = scratch[arc - offsets[v]];
}

void fail_on_extent(const GraphView& view, size_t v) {
  if (view.degrees != nullptr && view.degrees[v] < 0) {
    fail(Status::invalid_graph, "vertex ", v, " has the negative degree ", view.degrees[v]);
  }
  if (view.starts[v] >= kMaxOffset) {
    fail(Status::invalid_graph, "the row of vertex ", v, " starts at the impossible index ", view.starts[v]);
  }
  fail(Status::invalid_graph, "the row of vertex ", v, " starts at ", view.starts[v], " and ends at ",
       view.starts[v + 1], "; a row holds 0 to ", INT_MAX, " neighbors");
}

ListedRows copy_view(Host& host, const GraphView& view) {
  const size_t n = view.vertices;
  const size_t invalid =
      parallel_find(host, n, kLightGrain, [&](size_t v) { return !has_valid_extent(view, v); });
  if (invalid < n) fail_on_extent(view, invalid);
  HostArray<int> degrees(host, view.degrees != nullptr ? 0 : n);
  parallel_for(host, degrees.size(), kLightGrain, [&](size_t v) { degrees[v] = degree_in(view, v); });

  ListedRows listed;
  listed.lay_out(host, view.vertices, view.degrees != nullptr ? view.degrees : degrees.data());
  if (listed.rows.arcs == 0) return listed;
  if (view.labels != nullptr) listed.labels.reset(host, listed.rows.arcs);

  std::atomic<uint64_t> loops = 0;
  std::atomic<bool> has_parallel = false;
  std::atomic<bool> has_stray = false;
  parallel_ranges(host, n, row_grain(listed.rows.mean_degree()),
                  [&](size_t begin, size_t end, int /*worker*/) {
                    RowScratch scratch;
                    uint64_t loops_here = 0;
                    int repeats = 0;
                    for (size_t v = begin; v < end; ++v) {
                      const size_t length = listed.rows.degree(v);
                      if (length == 0) continue;
                      int* row = &listed.targets[listed.offsets[v]];
                      const int* given = view.neighbors + view.starts[v];
                      const int self = static_cast<int>(v);
                      row[0] = given[0];
                      int own = static_cast<int>(given[0] == self);
                      int descents = 0;
                      for (size_t i = 1; i < length; ++i) {
                        row[i] = given[i];
                        own += static_cast<int>(given[i] == self);
                        descents |= static_cast<int>(given[i] <= given[i - 1]);
                      }
                      loops_here += own;
                      if (view.labels != nullptr)
                        std::copy_n(view.labels + view.starts[v], length, &listed.labels[listed.offsets[v]]);
                      if (descents != 0) {
                        listed.sort_row_of(v, scratch);
                        for (size_t i = 1; i < length; ++i) repeats |= static_cast<int>(row[i] == row[i - 1]);
                      }
                      if (row[0] < 0 || row[length - 1] >= view.vertices) has_stray = true;
                    }
                    loops += loops_here;
                    if (repeats != 0) has_parallel = true;
                  });
  if (has_stray) fail_on_first_stray_neighbor(view);
  listed.loops = loops;
  listed.has_parallel_arcs = has_parallel;
  if (std::ranges::all_of(listed.labels, [](uint64_t label) { return label == 0; })) listed.labels = {};
  return listed;
}

void require_undirected(Host& host, const ListedRows& listed) {
  // Going through the rows in order meets the arcs into a vertex in the order of its own row, so a cursor
  // finds each mirror. If all arcs to higher vertices have one, and are half of all arcs, the mirrors are the
  // rest.
  const Rows rows = listed.rows;
  HostArray<size_t> cursors(host, rows.vertices);
  const size_t parts = std::clamp<size_t>(rows.arcs / (4 * grain_of(host, kLightGrain)), 1, host.threads);
  const auto first_of = [&](size_t part) {
    return static_cast<int>(
        std::lower_bound(rows.offsets, rows.offsets + rows.vertices, rows.arcs * part / parts) -
        rows.offsets);
  };
  const uint64_t mirrored = parallel_sum(host, parts, 1, [&](size_t part) {
    const int low = first_of(part);
    const int high = first_of(part + 1);
    std::copy(rows.offsets + low, rows.offsets + high, cursors.data() + low);
    return count_mirrored(listed, cursors.data(), low, high);
  });
  if ((2 * mirrored) + listed.loops != rows.arcs) fail_on_first_one_way_arc(listed);
}

}  // namespace cellsplit
