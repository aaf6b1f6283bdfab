#include "io/values.hpp"

#include "io/hash.hpp"

#include <string>

#include "io/words.hpp"

namespace cellsplit::io {
namespace {

// digits * 10^exponent, without leading or trailing zeros. Zero has no digits.
struct Decimal {
  bool negative = false;
  std::string digits;
  int64_t exponent = 0;
};

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  size_t length = 0;
  while (length < text.size() && is_digit(text[length])) ++length;
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits;
}

// The parts of a number as written.
struct Spelling {
  bool negative = false;
  std::string_view whole, fraction;
  int64_t exponent = 0;
};

std::optional<Spelling> spell(std::string_view text) {
  Spelling number;
  number.negative = take_sign(text);
  number.whole = take_digits(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    number.fraction = take_digits(text);
  }
  if (number.whole.empty() && number.fraction.empty()) return std::nullopt;
  if (text.empty()) return number;
  if (text.front() != 'e' && text.front() != 'E') return std::nullopt;
  text.remove_prefix(1);
  const int64_t sign = take_sign(text) ? -1 : 1;
  const auto exponent = to_count(text);
  if (!exponent || *exponent > INT32_MAX) return std::nullopt;
  number.exponent = sign * static_cast<int64_t>(*exponent);
  return number;
}

Decimal normalize(const Spelling& number) {
  Decimal exact{number.negative, std::string(number.whole).append(number.fraction),
                number.exponent - static_cast<int64_t>(number.fraction.size())};
  exact.digits.erase(0, exact.digits.find_first_not_of('0'));
  for (; exact.digits.ends_with('0'); ++exact.exponent) exact.digits.pop_back();
  return exact;
}

uint64_t hash(std::string_view text, uint64_t seed) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

uint64_t signed_value(std::string_view text, bool negate) {
  constexpr int64_t kMaxWholeDigits = 20;
  const auto number = spell(text);
  if (!number) return hash(text, negate ? 1 : 0);
  const Decimal exact = normalize(*number);
  if (exact.digits.empty()) return 0;
  const bool negative = exact.negative != negate;
  if (!negative && exact.exponent >= 0 && exact.exponent < kMaxWholeDigits) {
    if (const auto whole = to_count(exact.digits + std::string(exact.exponent, '0'))) return *whole;
  }
  return hash(exact.digits, static_cast<uint64_t>(exact.exponent) * 4 + (negative ? 3 : 2));
}

}  // namespace

bool is_number(std::string_view text) { return spell(text).has_value(); }

uint64_t value_of(std::string_view text) {
  const auto whole = to_count(text);
  return whole ? *whole : signed_value(text, false);
}

uint64_t complex_value(std::string_view real, bool negate_real, std::string_view imaginary,
                       bool negate_imaginary) {
  const uint64_t parts[2] = {signed_value(real, negate_real),
                             imaginary.empty() ? 0 : signed_value(imaginary, negate_imaginary)};
  return parts[1] == 0 ? parts[0] : XXH3_64bits(parts, sizeof parts);
}

}  // namespace cellsplit::io
