#include "io/names.hpp"

#include "io/hash.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "common/error.hpp"
#include "cpu/parallel.hpp"
#include "io/words.hpp"

namespace cellsplit::io {
namespace {

// The ends of a list of edges that are plain numbers, on one or both sides.
struct NumberedEnds {
  const Host& host;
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

// Each of these replaces the numbers with their ranks, and returns the distinct ones in ascending order.
std::vector<uint32_t> rank_by_sorting(const NumberedEnds& ends) {
  std::vector<uint32_t> numbers;
  ends.visit_range(0, ends.edges.size(), [&](uint32_t number) { numbers.push_back(number); });
  std::ranges::sort(numbers);
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  ends.in_parallel(
      [&](uint32_t& number) { number = std::ranges::lower_bound(numbers, number) - numbers.begin(); });
  return numbers;
}

std::vector<uint32_t> rank_by_bitmap(const NumberedEnds& ends, uint32_t largest) {
  struct Word {
    uint32_t bits, before;
  };
  std::vector<Word> words(largest / 32 + 1);
  ends.in_parallel([&](uint32_t number) {
    const std::atomic_ref bits(words[number / 32].bits);
    const uint32_t bit = uint32_t{1} << number % 32;
    if ((bits.load(std::memory_order_relaxed) & bit) == 0) bits.fetch_or(bit, std::memory_order_relaxed);
  });
  std::vector<uint32_t> numbers(parallel_scan(
      ends.host, words.size(), [&](size_t i) { return std::popcount(words[i].bits); },
      [&](size_t i, uint64_t sum) { words[i].before = sum; }));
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

std::optional<uint32_t> plain_number(std::string_view name) {
  const auto number = to_count(name);
  if (!number || *number >= kTextName || (name.front() == '0' && name.size() > 1)) return std::nullopt;
  return static_cast<uint32_t>(*number);
}

uint64_t NameTable::hash(std::string_view name) { return XXH3_64bits(name.data(), name.size()); }

size_t NameTable::probe(std::string_view name, uint64_t hashed) const {
  for (size_t at = hashed & mask_;; at = (at + 1) & mask_) {
    const Slot slot = slots_[at];
    if (slot.number == 0 ||
        (slot.hashed == static_cast<uint32_t>(hashed) && (*this)[slot.number - 1] == name)) {
      return at;
    }
  }
}

void NameTable::grow() {
  constexpr size_t kFirstSize = 64;
  if (size() >= INT32_MAX) fail(Status::limit_exceeded, "a graph can have at most ", INT32_MAX, " vertices");
  const std::vector<Slot> old =
      std::exchange(slots_, std::vector<Slot>(std::max(kFirstSize, 2 * slots_.size())));
  mask_ = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.number == 0) continue;
    size_t at = slot.hashed & mask_;
    while (slots_[at].number != 0) at = (at + 1) & mask_;
    slots_[at] = slot;
  }
}

uint32_t NameTable::intern(std::string_view name, uint64_t hashed) {
  if (2 * size() >= slots_.size()) grow();
  Slot& slot = slots_[probe(name, hashed)];
  if (slot.number == 0) {
    ends_.push_back(bytes_.append(name).size());
    slot = {static_cast<uint32_t>(hashed), static_cast<uint32_t>(size())};
  }
  return slot.number - 1;
}

std::optional<uint32_t> NameTable::find(std::string_view name) const {
  const uint32_t number = slots_.empty() ? 0 : slots_[probe(name, hash(name))].number;
  return number == 0 ? std::nullopt : std::optional(number - 1);
}

void VertexNames::number(uint32_t count, uint32_t first) {
  sides_[0] = {.count = count, .first = first};
  sides_[1].count = 0;
}

void VertexNames::number_sides(uint32_t left, char left_letter, uint32_t right, char right_letter) {
  sides_[0] = {.letter = left_letter, .count = left, .first = 1};
  sides_[1] = {.letter = right_letter, .count = right, .first = 1};
}

VertexNames::Side VertexNames::rank(const Host& host, std::span<Edge> edges, bool from, bool to) {
  constexpr size_t kBitsWorthAnEdge = 64;
  const NumberedEnds ends{host, edges, from, to};
  const uint32_t largest = ends.largest();
  Side side{.numbers = largest / kBitsWorthAnEdge < edges.size() ? rank_by_bitmap(ends, largest)
                                                                 : rank_by_sorting(ends)};
  side.count = side.numbers.size();
  if (side.count > 0 && largest - side.numbers.front() + 1 == side.count) {
    return {.count = side.count, .first = side.numbers.front()};
  }
  return side;
}

void VertexNames::adopt(const Host& host, std::span<Edge> edges, NameTable texts) {
  sides_[0] = rank(host, edges, true, true);
  texts_ = std::move(texts);
  if (texts_.size() == 0) return;
  parallel_for(host, edges.size(), kLightGrain, [&](size_t i) {
    for (uint32_t* end : {&edges[i].from, &edges[i].to}) {
      if (*end >= kTextName) *end = *end - kTextName + sides_[0].count;
    }
  });
}

void VertexNames::adopt_sides(const Host& host, std::span<Edge> edges, char left_letter, char right_letter) {
  sides_[0] = rank(host, edges, true, false);
  sides_[1] = rank(host, edges, false, true);
  sides_[0].letter = left_letter;
  sides_[1].letter = right_letter;
  parallel_for(host, edges.size(), kLightGrain, [&](size_t i) { edges[i].to += sides_[0].count; });
}

void VertexNames::get(uint32_t vertex, std::string& name) const {
  for (const Side& side : sides_) {
    if (vertex < side.count) {
      name.assign(side.letter != 0 ? 1 : 0, side.letter);
      name += std::to_string(side.numbers.empty() ? side.first + vertex : side.numbers[vertex]);
      return;
    }
    vertex -= side.count;
  }
  name = texts_[vertex];
}

std::optional<uint32_t> VertexNames::find(std::string_view name) const {
  uint32_t before = 0;
  for (const Side& side : sides_) {
    const bool lettered = side.letter != 0;
    if (const auto number = !lettered || name.starts_with(side.letter)
                                ? plain_number(name.substr(lettered ? 1 : 0))
                                : std::nullopt) {
      const auto found = std::ranges::lower_bound(side.numbers, *number);
      if (found != side.numbers.end() && *found == *number) return before + (found - side.numbers.begin());
      if (side.numbers.empty() && *number - side.first < side.count) return before + *number - side.first;
    }
    before += side.count;
  }
  const auto index = texts_.find(name);
  return index ? std::optional(before + *index) : std::nullopt;
}

}  // namespace cellsplit::io
