// The comments at the top of an edge list.
#pragma once

#include <optional>

#include "io/draft.hpp"

namespace cellsplit::io {

// What they say beyond the draft's traits.
struct Preamble {
  bool ours = false;
  bool konect = false;
  bool bipartite = false;
  std::optional<uint64_t> edges;
  size_t doubtful_comments = 0;

  // Whether they come from a program that is known to write edge lists.
  [[nodiscard]] bool vouches() const { return ours || konect || edges; }
};

// A comment that could also be an edge from a vertex such as "#tag".
inline bool is_doubtful(std::string_view comment) {
  return comment.size() > 1 && !is_blank(comment[1]) && comment[1] != comment[0];
}

Preamble read_preamble(Text& text, Draft& draft);

}  // namespace cellsplit::io
