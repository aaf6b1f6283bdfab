// Rows of a table, as a spreadsheet or a script writes them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cellsplit::io {

using Fields = std::vector<std::string_view>;

// Stands for any run of spaces and tabs.
constexpr char kBlanks = ' ';

// How much of a file the guesses about its layout look at.
constexpr size_t kSampleBytes = size_t{64} << 10;

// Drops blanks, no-break spaces and byte-order marks from both ends.
std::string_view trim_field(std::string_view text);

// Whether a trimmed line is a comment.
inline bool is_comment(std::string_view line) {
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("// ") || line.starts_with("```");
}

// Guesses what separates the fields of these lines: a tab, ';', ',', '|' or kBlanks.
char find_separator(std::string_view lines);

// Splits a line into trimmed fields without their quotes, and leaves out empty ones at the end.
// The fields point into `line` or `unquoted`.
void split_row(std::string_view line, char separator, Fields& fields, std::string& unquoted);

}  // namespace cellsplit::io
