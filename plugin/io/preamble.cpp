#include "io/preamble.hpp"

#include <algorithm>

#include "io/table.hpp"

namespace cellsplit::io {
namespace {

void read_snap_comment(Words words, Preamble& preamble, Traits& traits) {
  const std::string first = lower_case(words.next());
  if (first == "directed" || first.starts_with("directed:")) {
    traits.directed = !lower_case(words.next()).starts_with("false");
  } else if (first == "nodes:" && to_count(words.next()) && lower_case(words.next()) == "edges:") {
    preamble.edges = to_count(words.next());
  }
}

void read_konect_comment(Words words, Preamble& preamble, Traits& traits) {
  const std::string_view first = words.next();
  if (first == "sym" || first == "asym" || first == "bip") {
    preamble.konect = true;
    preamble.bipartite = first == "bip";
    traits.directed = first == "asym";
  } else if (preamble.konect && !preamble.edges) {
    preamble.edges = to_count(first);
  }
}

}  // namespace

Preamble read_preamble(Text& text, Draft& draft) {
  Preamble preamble;
  for (std::string_view next = text.peek(1); !next.empty(); next = text.peek(1)) {
    const std::string_view line = trim_field(take_line(next));
    if (!line.empty() && !is_comment(line)) break;
    if (line.starts_with('#')) {
      preamble.ours |= draft.apply_directive(Words(line.substr(1)));
      read_snap_comment(Words(line.substr(1)), preamble, draft.traits);
    } else if (line.starts_with('%')) {
      read_konect_comment(Words(line.substr(1)), preamble, draft.traits);
    }
    preamble.doubtful_comments += is_doubtful(line) ? 1 : 0;
    text.next_line();
  }
  return preamble;
}

}  // namespace cellsplit::io
