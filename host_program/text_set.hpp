#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cellsplit::command {

// A set for many millions of short texts without NUL bytes. Each takes its own length and 12 to 23 bytes.
class TextSet {
 public:
  static uint64_t hash(std::string_view text) { return std::hash<std::string_view>()(text); }

  // Starts the cache miss of a later insertion.
  void prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[home(hash)]); }

  // Returns whether the text is new.
  bool insert(std::string_view text, uint64_t hash);

 private:
  [[nodiscard]] size_t home(uint64_t hash) const { return hash & (slots_.size() - 1); }
  [[nodiscard]] size_t after(size_t slot) const { return home(slot + 1); }
  void grow();

  std::string texts_ = std::string(1, '\0');  // each ends in NUL, and none starts at 0
  // Open addressing. A slot has the top bits of a hash above a position in texts_, or is 0.
  std::vector<uint64_t> slots_ = std::vector<uint64_t>(1024);
  size_t size_ = 0;
};

}  // namespace cellsplit::command
