#include "graph/host_rows.hpp"

#include <algorithm>
#include <array>
#include <climits>
#include <span>
#include <utility>
#include <vector>

#include "common/error.hpp"
#include "cpu/pages.hpp"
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

// How many upward arcs out of the vertices [low, high) have a mirror. The arcs wait in a batch, so that the
// two dependent loads of each overlap with the others'.
uint64_t count_mirrored(const ListedRows& listed, int low, int high) {
  struct Pending {
    size_t arc;
    size_t earlier;
    int from;
  };
  std::array<Pending, 64> batch;
  size_t waiting = 0;
  uint64_t found = 0;
  const Rows rows = listed.rows;
  const auto check_batch = [&] {
    for (const Pending& each : std::span(batch.data(), waiting)) {
      const size_t* row = rows.offsets + rows.targets[each.arc];
      __builtin_prefetch(rows.targets + row[0]);
      __builtin_prefetch(rows.targets + ((row[0] + row[1]) / 2));
    }
    for (const auto& [arc, earlier, from] : std::span(batch.data(), std::exchange(waiting, 0)))
      found += static_cast<uint64_t>(is_mirrored(listed, from, arc, earlier));
  };
  for (int v = low; v < high; ++v) {
    size_t earlier = 0;
    for (size_t arc = lower_arc(rows, v, v + 1); arc < rows.offsets[v + 1]; ++arc) {
      earlier = arc > rows.offsets[v] && rows.targets[arc - 1] == rows.targets[arc] ? earlier + 1 : 0;
      __builtin_prefetch(rows.offsets + rows.targets[arc]);
      batch[waiting++] = {arc, earlier, v};
      if (waiting == batch.size()) check_batch();
    }
  }
  check_batch();
  return found;
}

}  // namespace

void HostRows::lay_out(Host& host, int vertices, const int* degrees) {
  if (offsets.reset(host, size_t{1} + vertices)) fault_in(host, offsets.data(), offsets.size());
  offsets[vertices] = parallel_scan(host, vertices, [&](size_t v) { return degrees[v]; },
                                    [&](size_t v, size_t before) { offsets[v] = before; });
  if (targets.reset(host, offsets[vertices])) fault_in(host, targets.data(), targets.size());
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

void require_undirected(const Host& host, const ListedRows& listed) {
  // If all arcs to higher vertices have a mirror, and are half of all arcs, then the mirrors are the rest.
  std::atomic<uint64_t> mirrored = 0;
  parallel_ranges(host, listed.rows.vertices, row_grain(listed.rows.mean_degree()),
                  [&](size_t low, size_t high, int /*worker*/) {
    mirrored += count_mirrored(listed, static_cast<int>(low), static_cast<int>(high));
  });
  if ((2 * mirrored) + listed.loops != listed.rows.arcs) fail_on_first_one_way_arc(listed);
}

}  // namespace cellsplit
