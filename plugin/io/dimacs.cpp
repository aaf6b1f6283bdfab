// DIMACS and PACE files: a "p" line, then edges and bliss's colors. Another "p" line begins the next graph.
#include <algorithm>
#include <array>

#include "io/scan.hpp"

namespace cellsplit::io {
namespace {

constexpr std::array<std::string_view, 8> kProblems = {"edge", "edges", "col", "sp", "tw", "td", "ds", "cep"};

bool is_comment(const Words& line) { return line.empty() || line.front() == 'c'; }

// Returns how many edges the line promises.
uint64_t parse_problem(Text& text, Draft& draft) {
  while (const auto line = text.next_line()) {
    Words words(*line);
    if (is_comment(words)) continue;
    if (words.next() != "p")
      reject("expected a line such as \"p edge 4 3\" before ", quote(trim_blanks(*line)));
    const std::string problem = lower_case(words.next());
    if (std::ranges::find(kProblems, problem) == kProblems.end()) {
      reject("the problem ", quote(problem), " is not one of edge, col, sp, tw, td, ds and cep");
    }
    draft.traits.directed = problem == "sp";
    draft.names.number(draft.claim_vertices(words.count("the number of vertices")), 1);
    const uint64_t edges = words.count("the number of edges");
    words.finish();
    return edges;
  }
  reject("the file has no line such as \"p edge 4 3\"");
}

void parse_directives(Text& text, Draft& draft) {
  for (std::string_view next = text.peek(1); !next.empty(); next = text.peek(1)) {
    Words words(take_line(next));
    if (!is_comment(words)) return;
    words.next();
    draft.apply_directive(words);
    text.next_line();
  }
}

std::string_view last_number(Words& words, const char* what) {
  const std::string_view word = words.next();
  if (!word.empty() && !is_number(word)) reject("expected ", what, ", but found ", quote(word));
  if (!words.empty()) words.finish();
  return word;
}

bool parse_line(std::string_view line, uint64_t vertices, Chunk& chunk) {
  Words words(line);
  if (is_comment(words)) return true;
  if (!is_digit(words.front())) {
    const std::string_view kind = words.next();
    if (kind == "p") return false;
    if (kind == "n") {
      const uint32_t vertex = words.vertex(vertices);
      if (words.empty()) reject("the line ends where a color should be");
      chunk.colors.push_back({vertex, value_of(last_number(words, "a color")), chunk.lines});
      return true;
    }
    if (kind != "e" && kind != "a") reject("a DIMACS line cannot begin with ", quote(kind));
  }
  const uint32_t from = words.vertex(vertices);
  const uint32_t to = words.vertex(vertices);
  chunk.add(from, to, last_number(words, "a weight"));
  return true;
}

}  // namespace

void parse_dimacs(Text& text, Draft& draft) {
  const uint64_t promised = parse_problem(text, draft);
  parse_directives(text, draft);
  Scanner(text, draft).run([vertices = draft.names.size()](std::string_view line, Chunk& chunk) {
    return parse_line(line, vertices, chunk);
  });
  draft.expect_entries(promised);
}

}  // namespace cellsplit::io
