#include "io/names.hpp"

#include <algorithm>
#include <utility>

#include "common/error.hpp"
#include "cpu/parallel.hpp"
#include "io/hash.hpp"
#include "io/ranks.hpp"
#include "io/words.hpp"

namespace cellsplit::io {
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

VertexNames::Side VertexNames::rank(Host& host, std::span<Edge> edges, bool from, bool to) {
  HostArray<uint32_t> numbers = rank_numbers(host, edges, from, to);
  const auto count = static_cast<uint32_t>(numbers.size());
  if (count > 0 && numbers[count - 1] - numbers[0] + 1 == count) return {.count = count, .first = numbers[0]};
  return {.count = count, .numbers = std::move(numbers)};
}

void VertexNames::adopt(Host& host, std::span<Edge> edges, NameTable texts) {
  sides_[0] = rank(host, edges, true, true);
  texts_ = std::move(texts);
  if (texts_.size() == 0) return;
  parallel_for(host, edges.size(), kLightGrain, [&](size_t i) {
    for (uint32_t* end : {&edges[i].from, &edges[i].to}) {
      if (*end >= kTextName) *end = *end - kTextName + sides_[0].count;
    }
  });
}

void VertexNames::adopt_sides(Host& host, std::span<Edge> edges, char left_letter, char right_letter) {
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
      const uint32_t* found = std::ranges::lower_bound(side.numbers, *number);
      if (found != side.numbers.end() && *found == *number) return before + (found - side.numbers.begin());
      if (side.numbers.empty() && *number - side.first < side.count) return before + *number - side.first;
    }
    before += side.count;
  }
  const auto index = texts_.find(name);
  return index ? std::optional(before + *index) : std::nullopt;
}

}  // namespace cellsplit::io
