#include "io/detect.hpp"

#include <algorithm>
#include <filesystem>

#include "io/graph6.hpp"
#include "io/metis.hpp"
#include "io/table.hpp"
#include "io/words.hpp"

namespace cellsplit::io {
namespace {

constexpr std::pair<std::string_view, Format> kExtensions[] = {
    {".g6", Format::graph6},         {".graph6", Format::graph6},    {".s6", Format::sparse6},
    {".sparse6", Format::sparse6},   {".d6", Format::digraph6},      {".digraph6", Format::digraph6},
    {".dimacs", Format::dimacs},     {".col", Format::dimacs},       {".clq", Format::dimacs},
    {".gr", Format::dimacs},         {".dmc", Format::dimacs},       {".bliss", Format::dimacs},
    {".mtx", Format::matrix_market}, {".mm", Format::matrix_market}, {".graph", Format::metis},
    {".metis", Format::metis},       {".mgraph", Format::metis},     {".csv", Format::edge_list},
    {".tsv", Format::edge_list},     {".edges", Format::edge_list},  {".edgelist", Format::edge_list},
    {".el", Format::edge_list},      {".konect", Format::edge_list}, {".ncol", Format::edge_list},
};

std::string extension_of(std::string_view path) {
  std::filesystem::path name = lower_case(path);
  for (const char* packed : {".gz", ".bz2", ".xz", ".zst", ".zstd"}) {
    if (name.extension() == packed) name = name.stem();
  }
  return name.extension().string();
}

// The start of a file, and the beginnings of the first lines that are neither blank nor comments.
struct Head {
  std::string_view text;
  bool whole = false;
  std::string_view first;  // the first line that is not blank
  Fields lines;
};

bool is_dimacs_comment(std::string_view line) {
  return line == "c" || line.starts_with("c ") || line.starts_with("c\t");
}

Head read_head(Text& text) {
  constexpr size_t kLinesToJudge = 20;
  constexpr size_t kLongestLine = 1024;  // a single line may be a huge graph
  constexpr size_t kLongestPreamble = size_t{16} << 20;
  for (size_t bytes = kSampleBytes;; bytes *= 4) {
    Head head{.text = text.peek(bytes)};
    head.whole = text.ends_with(head.text);
    for (std::string_view rest = head.text; !rest.empty() && head.lines.size() < kLinesToJudge;) {
      const std::string_view line = trim_field(take_line(rest)).substr(0, kLongestLine);
      if (head.first.empty()) head.first = line;
      if (!line.empty() && !is_comment(line) && !is_dimacs_comment(line)) head.lines.push_back(line);
    }
    if (!head.lines.empty() || head.whole || bytes >= kLongestPreamble) return head;
  }
}

bool looks_like_dimacs(const Head& head) {
  const auto has_shape = [](std::string_view line, std::string_view kind, size_t words_before_count) {
    Words words(line);
    if (words.next() != kind) return false;
    if (words_before_count > 0 && to_count(words.next())) return false;
    return to_count(words.next()) && to_count(words.next());
  };
  return std::ranges::any_of(head.lines, [&](std::string_view line) { return has_shape(line, "p", 1); }) ||
         (!head.lines.empty() && head.lines[0].starts_with("p edge ")) ||
         (head.lines.size() > 1 &&
          std::ranges::all_of(head.lines, [&](std::string_view line) { return has_shape(line, "e", 0); }));
}

// A line of the family has no blanks, commas or digits, so a title alone cannot pass for it.
bool looks_like_graph6(const Head& head) {
  if (head.first.starts_with(">>") || head.first.starts_with(">A ")) return true;
  if (head.lines.empty() || head.first != head.lines[0] || !has_graph6_characters(head.first)) return false;
  const auto has_fields = [](std::string_view line) {
    return graph6_payload(line).find_first_of(" \t,;", 1) != std::string_view::npos;
  };
  return 2 * static_cast<size_t>(std::ranges::count_if(head.lines, has_fields)) < head.lines.size();
}

// Judges by one line, so that a slow stream need not fill a sample.
bool opens_with_graph6(Text& text) {
  std::string_view lines = text.peek(1);
  if (lines.empty()) return false;
  const std::string_view first = take_line(lines);
  return first.starts_with(">A ") || is_surely_graph6(graph6_payload(first));
}

// A script sets the order with "n=5" or "n 5 g", perhaps after comments and other short commands.
bool looks_like_dreadnaut(const Head& head) {
  constexpr size_t kLongestCommand = 3;
  for (const std::string_view line : head.lines) {
    if (line.starts_with('!')) continue;
    for (Words words(line); !words.empty();) {
      const std::string_view word = words.next();
      if (word.starts_with("n=") || word.starts_with("$=") || (word == "n" && words.front() == '='))
        return true;
      if (word == "n" && to_count(Words(words).next()) && words.rest().ends_with(" g")) return true;
      if (word.size() > kLongestCommand || is_digit(word.front())) return false;
    }
  }
  return false;
}

const char* foreign_format(const Head& head) {
  if (head.lines.empty()) return nullptr;
  const std::string line = lower_case(head.lines[0]);
  const std::string_view next = head.lines.size() > 1 ? head.lines[1] : "";
  const bool names_graph =
      line.starts_with("graph") || line.starts_with("digraph") || line.starts_with("strict ");
  if (line.starts_with("<?xml") || line.starts_with("<graphml") || line.starts_with("<gexf")) return "XML";
  if (line.starts_with("<!doctype") || line.starts_with("<html")) return "a web page";
  if (line.starts_with("*vertices") || line.starts_with("*network")) return "Pajek";
  if (line.starts_with("creator \"") || (names_graph && (line.ends_with(" [") || next == "["))) return "GML";
  if (names_graph && (line.find(" {") != std::string::npos || next == "{")) return "DOT";
  if (line == "{" || line == "[" || line.starts_with("{\"") || line.starts_with("[{\"") ||
      (line.starts_with("[[") && line.find(',') != std::string::npos)) {
    return "JSON";
  }
  if (line.starts_with("version https://git-lfs")) return "a Git LFS pointer";
  return nullptr;
}

// Whether the lines could also be an edge list: as wide as each other, with at least two fields.
bool is_rectangular(const Head& head) {
  const auto width = [](std::string_view line) {
    size_t count = 0;
    for (Words words(line); !words.empty(); words.next()) ++count;
    return count;
  };
  return std::ranges::all_of(head.lines,
                             [&](std::string_view line) { return width(line) == width(head.lines[0]); });
}

// An edge list that begins "9 1" may fit METIS for as long as the sample lasts, but rarely in its edge count.
bool promises_its_width(const Head& head) {
  Words header(head.lines[0]);
  const uint64_t vertices = header.count("vertices");
  const uint64_t edges = header.count("edges");
  return 2 * edges == vertices * (header.empty() ? 2 : 3);
}

}  // namespace

Format format_of_name(std::string_view path) {
  const auto* found =
      std::ranges::find(kExtensions, extension_of(path), &std::pair<std::string_view, Format>::first);
  return found == std::end(kExtensions) ? Format::automatic : found->second;
}

Format detect_format(Text& text) {
  const Format named = format_of_name(text.name());
  if (named != Format::edge_list && opens_with_graph6(text)) return Format::graph6;
  const Head head = read_head(text);
  const std::string first = lower_case(head.first);
  if (head.first.empty()) return Format::graph6;
  if (first.starts_with("%%matrixmarket") || first.starts_with("%matrixmarket")) return Format::matrix_market;
  if (looks_like_dimacs(head)) return Format::dimacs;
  if (extension_of(text.name()) == ".dre" || looks_like_dreadnaut(head)) {
    reject("this is a dreadnaut script; nauty's dretog converts it to graph6 or sparse6");
  }
  if (const char* foreign = foreign_format(head)) {
    reject("this looks like ", foreign, ", which is not a format that cellsplit reads; export an edge list");
  }
  if (is_graph6_family(named) || (named != Format::edge_list && looks_like_graph6(head)))
    return Format::graph6;
  if (first.starts_with('#') || first.starts_with("% sym") || first.starts_with("% asym") ||
      first.starts_with("% bip")) {
    return Format::edge_list;
  }
  if (named != Format::automatic) return named;
  if (!fits_metis(head.text, head.whole)) return Format::edge_list;
  if (!is_rectangular(head)) return Format::metis;
  if (head.lines.size() > 1 && !promises_its_width(head)) return Format::edge_list;
  reject("this could be a METIS file or an edge list; give --format metis or --format edges");
}

}  // namespace cellsplit::io
