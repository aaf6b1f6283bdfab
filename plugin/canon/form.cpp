#include "canon/form.hpp"

#include <algorithm>

#include "cpu/parallel.hpp"
#include "digest.hpp"

namespace cellsplit {
namespace {

template <class T>
Hash128 array_sum(const Host& host, const HostArray<T>& array, uint64_t tag) {
  constexpr size_t kBlock = (size_t{256} << 10) / sizeof(T);
  return parallel_hash_sum(host, (array.size() + kBlock - 1) / kBlock, 1, [&](size_t block, Hash128& sum) {
    const size_t begin = block * kBlock;
    const Hash128 part = digest_bytes(&array[begin], std::min(kBlock, array.size() - begin) * sizeof(T));
    sum.add(digest({tag, block, part.high, part.low}));
  });
}

std::span<const uint64_t> colors_unless_zero(const Graph& graph) {
  const std::span colors(graph.colors(), graph.colors() != nullptr ? graph.vertices() : 0);
  return std::ranges::any_of(colors, [](uint64_t color) { return color != 0; }) ? colors : colors.first(0);
}

}  // namespace

void Form::assign(Graph& graph, std::span<const int> lab) {
  Host& host = graph.context().host();
  const size_t n = lab.size();
  const ListedRows& given = graph.listed();
  const auto given_colors = colors_unless_zero(graph);
  directed = graph.directed();
  new_names_.reset(host, n);
  degrees_.reset(host, n);
  colors.reset(host, given_colors.size());
  parallel_for(host, n, kLightGrain, [&](size_t i) {
    new_names_[lab[i]] = static_cast<int>(i);
    degrees_[i] = given.rows.degree(lab[i]);
    if (!colors.empty()) colors[i] = given_colors[lab[i]];
  });
  arcs.lay_out(host, graph.vertices(), degrees_.data());
  arcs.labels.reset(host, given.labels.size());
  constexpr size_t kMostArcsOnOneThread = size_t{1} << 18;
  constexpr size_t kMostVerticesInCache = size_t{1} << 17;
  const bool serial_is_faster = host.threads == 1 ? n <= kMostVerticesInCache && given.rows.arcs <= UINT32_MAX
                                                  : given.rows.arcs <= kMostArcsOnOneThread;
  if (serial_is_faster && !directed && given.labels.empty()) return fill_by_mirrors(host, given, lab);
  fill_and_sort(host, given);
}

// Writing each arc's mirror image, source after source, leaves every row sorted.
void Form::fill_by_mirrors(Host& host, const ListedRows& given, std::span<const int> lab) {
  cursors_.reset(host, lab.size());
  for (size_t name = 0; name < lab.size(); ++name)
    cursors_[lab[name]] = static_cast<uint32_t>(arcs.offsets[name]);
  uint32_t* cursors = cursors_.data();
  int* targets = arcs.targets.data();
  for (int name = 0; const int v : lab) {
    for (const int w : given.rows.row(v)) targets[cursors[w]++] = name;
    ++name;
  }
}

void Form::fill_and_sort(const Host& host, const ListedRows& given) {
  const size_t n = given.rows.vertices;

  // In the given order, so that the reads stream and the scattered accesses can start early.
  parallel_ranges(host, n, row_grain(given.rows.mean_degree()),
                  [&](size_t begin, size_t end, int /*worker*/) {
    constexpr size_t kRowsAhead = 8;
    constexpr size_t kArcsAhead = 32;
    RowScratch scratch;
    for (size_t v = begin; v < end; ++v) {
      if (v + (2 * kRowsAhead) < n) {
        __builtin_prefetch(&arcs.offsets[new_names_[v + (2 * kRowsAhead)]]);
        __builtin_prefetch(arcs.targets.data() + arcs.offsets[new_names_[v + kRowsAhead]], 1);
      }
      const int name = new_names_[v];
      for (size_t from = given.offsets[v], to = arcs.offsets[name]; from < given.offsets[v + 1];
           ++from, ++to) {
        if (from + kArcsAhead < given.rows.arcs)
          __builtin_prefetch(&new_names_[given.targets[from + kArcsAhead]]);
        arcs.targets[to] = new_names_[given.targets[from]];
        if (!arcs.labels.empty()) arcs.labels[to] = given.labels[from];
      }
      arcs.sort_row_of(name, scratch);
    }
  });
}

Hash128 Form::hash(const Host& host) const {
  Hash128 sum = array_sum(host, arcs.offsets, 0);
  sum.add(array_sum(host, arcs.targets, 1));
  sum.add(array_sum(host, arcs.labels, 2));
  sum.add(array_sum(host, colors, 3));
  return digest({sum.high, sum.low});
}

void Form::assign(Host& host, const SmallGraph& graph, bool as_directed) {
  directed = as_directed;
  colors.reset(host, 0);
  arcs.labels.reset(host, 0);
  arcs.offsets.reset(host, graph.vertices + 1);
  arcs.targets.reset(host, kSmallArcRoom);
  list_small_rows(graph, arcs.offsets.data(), arcs.targets.data());
  arcs.targets.reset(host, arcs.offsets[graph.vertices]);
}

bool Form::equals(Graph& other) const {
  const ListedRows& theirs = other.listed();
  return std::ranges::equal(arcs.offsets, theirs.offsets) &&
         std::ranges::equal(arcs.targets, theirs.targets) && std::ranges::equal(arcs.labels, theirs.labels) &&
         std::ranges::equal(colors, colors_unless_zero(other));
}

}  // namespace cellsplit
