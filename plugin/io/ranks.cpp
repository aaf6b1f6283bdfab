#include "io/ranks.hpp"

#include <algorithm>
#include <bit>

#include "cpu/pages.hpp"

namespace cellsplit::io {
namespace {

// The ends of a list of edges that are plain numbers, on one or both sides.
struct NumberedEnds {
  Host& host;
  std::span<Edge> edges;
  bool from, to;

  template <class Visit>
  void visit_range(size_t begin, size_t end, const Visit& visit) const {
    for (Edge& edge : edges.subspan(begin, end - begin)) {
      if (from && edge.from < kTextName) visit(edge.from);
      if (to && edge.to < kTextName) visit(edge.to);
    }
  }

  template <class Visit>
  void in_parallel(const Visit& visit) const {
    parallel_ranges(host, edges.size(), kLightGrain,
                    [&](size_t begin, size_t end, int /*worker*/) { visit_range(begin, end, visit); });
  }

  [[nodiscard]] uint32_t largest() const {
    std::vector<uint32_t> seen(host.threads);
    parallel_ranges(host, edges.size(), kLightGrain, [&](size_t begin, size_t end, int worker) {
      uint32_t most = seen[worker];
      visit_range(begin, end, [&](uint32_t number) { most = std::max(most, number); });
      seen[worker] = most;
    });
    return std::ranges::max(seen);
  }
};

HostArray<uint32_t> rank_by_sorting(const NumberedEnds& ends) {
  std::vector<uint32_t> all;
  ends.visit_range(0, ends.edges.size(), [&](uint32_t number) { all.push_back(number); });
  std::ranges::sort(all);
  HostArray<uint32_t> numbers(ends.host, std::unique(all.begin(), all.end()) - all.begin());
  std::copy_n(all.begin(), numbers.size(), numbers.begin());
  ends.in_parallel(
      [&](uint32_t& number) { number = std::ranges::lower_bound(numbers, number) - numbers.begin(); });
  return numbers;
}

// Which of 32 consecutive numbers occur, and how many lower ones do.
struct Word {
  uint32_t bits, before;
};

// Threads that shared a bitmap would keep taking its cache lines from each other. So each marks its own, as
// far as all of those together stay smaller than the edges.
HostArray<Word> mark_numbers(const NumberedEnds& ends, uint32_t largest) {
  Host& host = ends.host;
  const size_t edges = ends.edges.size();
  HostArray<Word> words(host, largest / 32 + 1);
  const size_t parts =
      std::clamp<size_t>(edges / std::max(words.size(), grain_of(host, kLightGrain)), 1, host.threads);
  HostArray<uint32_t> marks(host, parts * words.size());
  fault_in(host, marks.data(), marks.size());
  parallel_for(host, parts, 1, [&](size_t part) {
    uint32_t* const own = &marks[part * words.size()];
    std::fill_n(own, words.size(), 0);
    ends.visit_range(edges * part / parts, edges * (part + 1) / parts,
                     [&](uint32_t number) { own[number / 32] |= uint32_t{1} << number % 32; });
  });
  parallel_for(host, words.size(), row_grain(parts), [&](size_t i) {
    uint32_t bits = 0;
    for (size_t part = 0; part < parts; ++part) bits |= marks[(part * words.size()) + i];
    words[i].bits = bits;
  });
  return words;
}

HostArray<uint32_t> rank_by_bitmap(const NumberedEnds& ends, uint32_t largest) {
  HostArray<Word> words = mark_numbers(ends, largest);
  HostArray<uint32_t> numbers(ends.host, parallel_scan(ends.host, words.size(), [&](size_t i) {
    return std::popcount(words[i].bits);
  }, [&](size_t i, uint64_t sum) { words[i].before = sum; }));
  parallel_for(ends.host, words.size(), kLightGrain, [&](size_t i) {
    for (auto [bits, rank] = words[i]; bits != 0; bits &= bits - 1)
      numbers[rank++] = i * 32 + std::countr_zero(bits);
  });
  if (numbers.size() == size_t{largest} + 1) return numbers;
  ends.in_parallel([&](uint32_t& number) {
    const Word word = words[number / 32];
    const uint32_t lower = (uint32_t{1} << number % 32) - 1;
    number = word.before + (word.bits == UINT32_MAX ? number % 32 : std::popcount(word.bits & lower));
  });
  return numbers;
}

}  // namespace

HostArray<uint32_t> rank_numbers(Host& host, std::span<Edge> edges, bool from, bool to) {
  constexpr size_t kBitsWorthAnEdge = 64;
  const NumberedEnds ends{host, edges, from, to};
  const uint32_t largest = ends.largest();
  return largest / kBitsWorthAnEdge < edges.size() ? rank_by_bitmap(ends, largest) : rank_by_sorting(ends);
}

}  // namespace cellsplit::io
