#include "io/table.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "io/words.hpp"

namespace cellsplit::io {
namespace {

constexpr std::string_view kInvisible[] = {"\xc2\xa0", "\xef\xbb\xbf"};

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Reads the field in quotes at the front of `rest`.
std::string_view take_quoted(std::string_view& rest, std::string& unquoted) {
  const size_t begin = unquoted.size();
  do {
    const size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) reject("a quote is not closed; a field cannot hold a line break");
    unquoted.append(rest.substr(1, close));
    rest.remove_prefix(close + 1);
  } while (rest.starts_with('"'));
  unquoted.pop_back();
  return std::string_view(unquoted).substr(begin);
}

size_t field_length(std::string_view rest, char separator) {
  if (separator != kBlanks) return std::min(rest.find(separator), rest.size());
  return std::ranges::find_if(rest, is_blank) - rest.begin();
}

bool begins_with_two_counts(std::string_view line) {
  Words words(line);
  return to_count(words.next()) && to_count(words.next());
}

// Whether the separator gives the line two fields or more, and is not merely part of a weight.
bool separates(std::string_view line, char separator) try {
  if (line.find(separator) == std::string_view::npos) return false;
  Fields fields;
  std::string unquoted;
  // NetworkX follows two names with a dictionary.
  split_row(line.ends_with('}') ? line.substr(0, line.find(" {")) : line, separator, fields, unquoted);
  return fields.size() >= 2 &&
         (!begins_with_two_counts(line) || (to_count(fields[0]) && to_count(fields[1])));
} catch (const Fault&) {
  return false;
}

}  // namespace

std::string_view trim_field(std::string_view text) {
  for (size_t size = 0; size != text.size();) {
    text = trim_blanks(text);
    size = text.size();
    if (text.empty() || (is_ascii(text.front()) && is_ascii(text.back()))) break;
    for (const std::string_view mark : kInvisible) {
      if (text.starts_with(mark)) text.remove_prefix(mark.size());
      if (text.ends_with(mark)) text.remove_suffix(mark.size());
    }
  }
  return text;
}

char find_separator(std::string_view lines) {
  constexpr size_t kRowsToJudge = 100;
  Fields rows;
  while (!lines.empty() && rows.size() < kRowsToJudge) {
    const std::string_view line = trim_field(take_line(lines));
    if (!is_comment(line) && line.find_first_not_of(",;|\t ") != std::string_view::npos) rows.push_back(line);
  }
  char best = kBlanks;
  size_t most = 0;
  for (const char separator : {'\t', ';', ',', '|'}) {
    const size_t split =
        std::ranges::count_if(rows, [&](std::string_view row) { return separates(row, separator); });
    // Title rows need not have the separator, so it also wins with just the last rows of a short file.
    const bool ends_file = split >= 2 && separates(rows.back(), separator) && rows.size() <= split + 5;
    if (split > most && (2 * split >= rows.size() || ends_file))
      std::tie(best, most) = std::pair(separator, split);
  }
  return best;
}

void split_row(std::string_view line, char separator, Fields& fields, std::string& unquoted) {
  fields.clear();
  unquoted.clear();
  unquoted.reserve(line.size());  // so that earlier fields stay where they are
  if (separator == '\t' && line.find('\t') == std::string_view::npos && begins_with_two_counts(line)) {
    separator = kBlanks;
  }
  while (!line.empty()) {
    while (!line.empty() && is_blank(line.front()) && (separator == kBlanks || line.front() != separator)) {
      line.remove_prefix(1);
    }
    if (separator == kBlanks && fields.size() >= 2 && (is_comment(line) || line.starts_with('{'))) {
      if (line.starts_with('{')) fields.push_back(trim_field(line));
      break;
    }
    const bool quoted = line.starts_with('"');
    const std::string_view inside = quoted ? take_quoted(line, unquoted) : std::string_view();
    const size_t length = field_length(line, separator);
    const std::string_view plain = trim_field(line.substr(0, length));
    if (quoted && !plain.empty()) reject("unexpected ", quote(plain), " after a closing quote");
    fields.push_back(quoted ? trim_field(inside) : plain);
    line.remove_prefix(std::min(length + 1, line.size()));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

}  // namespace cellsplit::io
