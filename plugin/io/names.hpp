#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/host_array.hpp"

namespace cellsplit::io {

struct Edge {
  uint32_t from, to;
  auto operator<=>(const Edge&) const = default;
};

// While an edge list is read, an end is its own name if that is a plain number below kTextName, and
// otherwise kTextName plus its index in a NameTable.
constexpr uint32_t kTextName = uint32_t{1} << 31;

// The number that this text names, if it is below kTextName and written in the shortest way.
std::optional<uint32_t> plain_number(std::string_view name);

// Numbers distinct texts in the order of their first appearance.
class NameTable {
 public:
  static uint64_t hash(std::string_view name);

  uint32_t intern(std::string_view name, uint64_t hashed);
  void prefetch(uint64_t hashed) const { __builtin_prefetch(slots_.data() + (hashed & mask_)); }
  [[nodiscard]] std::optional<uint32_t> find(std::string_view name) const;

  [[nodiscard]] size_t size() const { return ends_.size(); }
  [[nodiscard]] std::string_view operator[](size_t index) const {
    const size_t begin = index == 0 ? 0 : ends_[index - 1];
    return std::string_view(bytes_).substr(begin, ends_[index] - begin);
  }

 private:
  struct Slot {
    uint32_t hashed = 0;
    uint32_t number = 0;  // the index plus one, or 0 when free
  };
  [[nodiscard]] size_t probe(std::string_view name, uint64_t hashed) const;
  void grow();

  std::string bytes_;
  std::vector<size_t> ends_;
  std::vector<Slot> slots_;
  size_t mask_ = 0;
};

// What a file calls its vertices. The vertices with plain numbers come first, ascending.
class VertexNames {
 public:
  // Consecutive numbers from `first`.
  void number(uint32_t count, uint32_t first);

  // Two sides that each count from 1, told apart by a letter.
  void number_sides(uint32_t left, char left_letter, uint32_t right, char right_letter);

  // Makes the names that occur in `edges` the vertices, and renumbers the ends to match.
  void adopt(Host& host, std::span<Edge> edges, NameTable texts);

  // The same for ends that are all plain numbers, with the two sides numbered apart.
  void adopt_sides(Host& host, std::span<Edge> edges, char left_letter, char right_letter);

  [[nodiscard]] size_t size() const { return sides_[0].count + sides_[1].count + texts_.size(); }
  [[nodiscard]] const NameTable& texts() const { return texts_; }

  // Overwrites `name`.
  void get(uint32_t vertex, std::string& name) const;
  [[nodiscard]] std::optional<uint32_t> find(std::string_view name) const;

 private:
  struct Side {
    char letter = 0;
    uint32_t count = 0;
    uint32_t first = 0;
    HostArray<uint32_t> numbers;  // ascending; empty when they are consecutive from `first`
  };
  static Side rank(Host& host, std::span<Edge> edges, bool from, bool to);

  Side sides_[2];
  NameTable texts_;
};

}  // namespace cellsplit::io
