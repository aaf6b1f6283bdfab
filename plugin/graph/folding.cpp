#include "graph/folding.hpp"

#include <algorithm>
#include <bit>
#include <climits>

#include "cpu/parallel.hpp"
#include "digest.hpp"
#include "graph/bundles.hpp"
#include "graph/value_ranks.hpp"

namespace cellsplit {
namespace {

// The bundles that end at each vertex, with their numbers in `kinds`.
HostRows transpose(Host& host, const ListedRows& listed, const Bundles& bundles) {
  const int n = listed.rows.vertices;
  // Each part reads all arcs but writes only its own targets' rows, which so ascend without atomics.
  const size_t parts = std::clamp<size_t>(listed.rows.arcs / grain_of(host, kLightGrain), 1, host.threads);
  const auto for_each_bundle = [&](const auto& visit) {
    parallel_for(host, parts, 1, [&](size_t part) {
      const auto low = static_cast<int>(n * part / parts);
      const auto high = static_cast<int>(n * (part + 1) / parts);
      for (int v = 0; v < n; ++v) {
        for (size_t arc = listed.offsets[v], end = 0; arc < listed.offsets[v + 1]; arc = end) {
          end = listed.run_end(arc, listed.offsets[v + 1]);
          const int target = listed.targets[arc];
          if (target >= low && target < high && target != v) visit(v, target, bundles.number(arc, end));
        }
      }
    });
  };
  HostArray<int> filled(host, n);
  std::ranges::fill(filled, 0);
  for_each_bundle([&](int /*source*/, int target, uint32_t /*number*/) { ++filled[target]; });
  HostRows incoming;
  incoming.lay_out(host, n, filled.data());
  incoming.kinds.reset(host, incoming.rows.arcs);
  std::ranges::fill(filled, 0);
  for_each_bundle([&](int source, int target, uint32_t number) {
    const size_t arc = incoming.offsets[target] + filled[target]++;
    incoming.targets[arc] = source;
    incoming.kinds[arc] = number;
  });
  return incoming;
}

constexpr uint64_t pair_of(uint64_t outgoing, uint64_t incoming) { return (outgoing << 32) | incoming; }

// Calls visit(neighbor, the pair of bundle numbers) for each vertex that is joined to v either way, in
// ascending order. `incoming` is null for an undirected graph.
template <class Visit>
void merge_row(const ListedRows& listed, const Bundles& bundles, const HostRows* incoming, int v,
               const Visit& visit) {
  size_t out = listed.offsets[v];
  const size_t out_end = listed.offsets[v + 1];
  size_t in = incoming != nullptr ? incoming->offsets[v] : 0;
  const size_t in_end = incoming != nullptr ? incoming->offsets[v + 1] : 0;
  while (out < out_end || in < in_end) {
    const int neighbor = std::min(out < out_end ? listed.targets[out] : INT_MAX,
                                  in < in_end ? incoming->targets[in] : INT_MAX);
    uint32_t to = 0;
    if (out < out_end && listed.targets[out] == neighbor) {
      const size_t begin = std::exchange(out, listed.run_end(out, out_end));
      if (neighbor == v) continue;
      to = bundles.number(begin, out);
    }
    const uint32_t from = in < in_end && incoming->targets[in] == neighbor ? incoming->kinds[in++] : 0;
    visit(neighbor, pair_of(to, incoming != nullptr ? from : to));
  }
}

void classify_loops(Host& host, const ListedRows& listed, FoldedRows& folded) {
  const Bundles bundles(host, listed, Bundles::Of::loops);
  folded.loop_digest = bundles.digest();
  folded.loop_classes.reset(host, listed.rows.vertices);
  parallel_for(host, listed.rows.vertices, kLightGrain, [&](size_t v) {
    const int* targets = listed.targets.data();
    const auto [begin, end] =
        std::equal_range(targets + listed.offsets[v], targets + listed.offsets[v + 1], static_cast<int>(v));
    folded.loop_classes[v] = begin == end ? 0 : bundles.number(begin - targets, end - targets);
  });
}

}  // namespace

FoldedRows fold(Host& host, const ListedRows& listed, bool directed) {
  const int n = listed.rows.vertices;
  const size_t grain = row_grain(listed.rows.mean_degree());
  const Bundles bundles(host, listed, Bundles::Of::other_arcs);
  const HostRows transposed = directed ? transpose(host, listed, bundles) : HostRows{};
  const HostRows* incoming = directed ? &transposed : nullptr;

  HostArray<int> degrees(host, n);
  ValueRanks pairs(host.threads);
  parallel_ranges(host, n, grain, [&](size_t begin, size_t end, int worker) {
    for (size_t v = begin; v < end; ++v) {
      degrees[v] = 0;
      merge_row(listed, bundles, incoming, static_cast<int>(v), [&](int /*neighbor*/, uint64_t pair) {
        ++degrees[v];
        pairs.add(worker, pair);
      });
    }
  });
  pairs.finish();

  FoldedRows folded;
  folded.lay_out(host, n, degrees.data());
  const bool has_kinds = pairs.values().size() > 1;
  if (has_kinds) {
    folded.kinds.reset(host, folded.rows.arcs);
    folded.rows.kinds = folded.kinds.data();
    folded.rows.kind_count = pairs.values().size();
  }
  parallel_for(host, n, grain, [&](size_t v) {
    size_t arc = folded.offsets[v];
    merge_row(listed, bundles, incoming, static_cast<int>(v), [&](int neighbor, uint64_t pair) {
      if (has_kinds) {
        const uint64_t reverse = std::rotl(pair, 32);
        folded.kinds[arc] = make_kind(pairs.rank(std::min(pair, reverse)), pair != reverse, reverse < pair);
      }
      folded.targets[arc++] = neighbor;
    });
  });

  const auto is_plain = [](uint64_t pair) { return pair == pair_of(1, 1); };
  if (bundles.digest() != Hash128{} || !std::ranges::all_of(pairs.values(), is_plain)) {
    const Hash128 of_pairs = digest(pairs.values());
    folded.kind_digest = digest({bundles.digest().high, bundles.digest().low, of_pairs.high, of_pairs.low});
  }
  if (listed.loops > 0) classify_loops(host, listed, folded);
  return folded;
}

}  // namespace cellsplit
