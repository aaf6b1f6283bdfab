#include "io/words.hpp"

#include <charconv>

#include "io/source.hpp"

namespace cellsplit::io {

std::optional<uint64_t> to_count(std::string_view word) {
  uint64_t value = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || stop != word.data() + word.size()) return std::nullopt;
  return value;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string shown = "\"";
  for (const char c : text.substr(0, kLongest)) shown += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  return shown + (text.size() > kLongest ? "...\"" : "\"");
}

std::string counted(uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

uint64_t Words::count(const char* what) {
  if (empty()) reject("the line ends where ", what, " should be");
  const std::string_view word = next();
  const auto value = to_count(word);
  if (!value) reject("expected ", what, ", but found ", quote(word));
  return *value;
}

uint32_t Words::unusual_vertex(uint64_t vertices) {
  const uint64_t number = count("a vertex number");
  if (number - 1 >= vertices)
    reject("vertex ", number, " is out of range: the header allows 1 to ", vertices);
  return static_cast<uint32_t>(number - 1);
}

void Words::finish() const {
  if (!empty()) reject("unexpected ", quote(rest()), " at the end of the line");
}

}  // namespace cellsplit::io
