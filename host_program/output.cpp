#include "output.hpp"

#include <filesystem>

#include "progress.hpp"

namespace cellsplit::command {
namespace {

const char* uncompressed(const std::string& path) {
  for (const char* suffix : {".gz", ".bz2", ".xz", ".zst"}) {
    if (path.ends_with(suffix))
      throw Failure("cannot compress " + path + "; write to - and pipe that into a compressor");
  }
  return path.c_str();
}

const char* temporary_path(const cellsplit_output* output) {
  const char* path = nullptr;
  check(cellsplit_output_temporary_path(output, &path));
  return path;
}

// One spelling for a path that need not exist yet.
std::filesystem::path resolved(const std::string& path) {
  std::error_code error;
  const auto whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? std::filesystem::path(path) : whole;
}

// A spreadsheet runs a field that begins like a formula, even in quotes.
bool looks_like_formula(std::string_view text) {
  if (text.empty() || std::string_view("=+-@\t\r").find(text.front()) == std::string_view::npos) return false;
  return text.front() != '-' || text.find_first_not_of("0123456789.", 1) != std::string_view::npos;
}

// Such as 007, 1.0 and 1e5, which a program that takes them for numbers would spell another way.
bool looks_like_odd_number(std::string_view text) {
  constexpr size_t kExactDigits = 15;
  if (text.find_first_of("0123456789") == std::string_view::npos ||
      text.find_first_not_of("0123456789.eE+-") != std::string_view::npos) {
    return false;
  }
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return digits.find_first_not_of("0123456789") != std::string_view::npos || digits.size() > kExactDigits ||
         (digits.starts_with('0') && text.size() > 1);
}

}  // namespace

Output::Output(const std::string& path)
    : output_(cellsplit_output_init, uncompressed(path)), temporary_(temporary_path(output_)) {}

Output::Output() : output_(cellsplit_output_init, nullptr), temporary_("") {}

std::string_view Output::take() {
  const char* bytes = nullptr;
  size_t size = 0;
  check(cellsplit_output_take(output_, &bytes, &size));
  return {bytes, size};
}

Output& Output::operator<<(std::string_view text) {
  check(cellsplit_output_write(output_, text.data(), text.size()));
  return *this;
}

Output& Output::operator<<(Csv field) {
  const bool formula = looks_like_formula(field.text);
  if (!formula && !looks_like_odd_number(field.text) &&
      field.text.find_first_of(",;|\"\t\r\n#%/`") == std::string_view::npos)
    return *this << field.text;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char c : field.text) quoted.append(c == '"' ? 2 : 1, c);
  return *this << quoted << '"';
}

void Output::write_graph(const cellsplit_graph_view& view, cellsplit_format format) {
  check(cellsplit_output_graph(output_, &view, format));
}

void Output::flush() {
  Progress::erase();
  check(cellsplit_output_flush(output_));
}

void Output::commit() {
  Progress::erase();
  check(cellsplit_output_commit(output_));
}

void require_distinct(const std::string& output, const std::string& other) {
  if (output.empty() || other.empty() || output == "-") return;
  const bool is_input = other == "-";
  std::error_code missing;
  const auto kind = std::filesystem::status(output, missing).type();
  if (missing ? resolved(output) == resolved(other)
              : kind == std::filesystem::file_type::regular &&
                    std::filesystem::equivalent(output, is_input ? "/dev/stdin" : other, missing)) {
    throw Failure("writing " + output + " would overwrite " + (is_input ? "standard input" : other) +
                  ", which this run also uses");
  }
}

}  // namespace cellsplit::command
