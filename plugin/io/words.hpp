// Taking a line apart into words and numbers.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

namespace cellsplit::io {

inline bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// A word of decimal digits that fits 64 bits.
std::optional<uint64_t> to_count(std::string_view word);

std::string lower_case(std::string_view text);

// A piece of the file in quotes, shortened and without control characters, for a message.
std::string quote(std::string_view text);

// "1 edge" or "2 edges".
std::string counted(uint64_t count, const char* one, const char* many);

struct Digits {
  uint64_t value;
  size_t length;
};

// The run of digits at `at`, which lies in a line of a Text, cut off after 16 digits.
inline Digits read_digits(const char* at) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bytes = 0;
  std::memcpy(&bytes, at, sizeof bytes);
  bytes ^= 0x3030303030303030;
  // Adding 6 carries into the high half of a byte above 9. Carries between bytes only follow a non-digit.
  const uint64_t others = (bytes | (bytes + 0x0606060606060606)) & 0xf0f0f0f0f0f0f0f0;
  size_t length = std::countr_zero(others) / 8;
  if (length == 0) return {0, 0};
  bytes <<= 64 - 8 * length;
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ff;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffff;
  uint64_t value = (bytes * 10000 + (bytes >> 32)) & 0xffffffff;
  for (; is_digit(at[length]) && length < 16; ++length) value = value * 10 + (at[length] - '0');
  return {value, length};
}

// The blank-separated words of a line of a Text.
class Words {
 public:
  explicit Words(std::string_view line) : at_(line.data()), end_(line.data() + line.size()) { skip_blanks(); }

  [[nodiscard]] bool empty() const { return at_ == end_; }
  [[nodiscard]] char front() const { return empty() ? '\n' : *at_; }
  [[nodiscard]] std::string_view rest() const { return trim_blanks({at_, end_}); }

  // Empty after the last word.
  std::string_view next() {
    const char* begin = at_;
    while (at_ != end_ && !is_blank(*at_)) ++at_;
    const std::string_view word(begin, at_);
    skip_blanks();
    return word;
  }

  // Rejects anything but a count. `what` names it in the message.
  uint64_t count(const char* what);

  // Reads a vertex numbered from 1, and returns it numbered from 0.
  uint32_t vertex(uint64_t vertices) {
    const auto [value, length] = read_digits(at_);
    const char* after = at_ + length;
    if (value - 1 >= vertices || (after != end_ && !is_blank(*after))) return unusual_vertex(vertices);
    at_ = after;
    skip_blanks();
    return static_cast<uint32_t>(value - 1);
  }

  // Rejects any further word.
  void finish() const;

 private:
  void skip_blanks() {
    while (at_ != end_ && is_blank(*at_)) ++at_;
  }
  uint32_t unusual_vertex(uint64_t vertices);

  const char* at_;
  const char* end_;
};

}  // namespace cellsplit::io
