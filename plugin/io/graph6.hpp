// graph6, sparse6 and digraph6: one graph a line.
#pragma once

#include "common/rows.hpp"
#include "io/draft.hpp"

namespace cellsplit::io {

// The graph on a line, without blanks and headers; empty for a blank line or one of nauty's log lines.
std::string_view graph6_payload(std::string_view line);

// Whether a payload has only the family's characters.
bool has_graph6_characters(std::string_view payload);

// Whether a payload is one whole graph of modest size, judging by its length and first characters.
bool is_small_and_whole(std::string_view payload);

// Whether a payload is a sparse6 line, or a graph6 or digraph6 line of the right length and padding.
bool is_surely_graph6(std::string_view payload);

// Text::kSlack readable bytes must follow the payload.
void decode_graph6_line(std::string_view payload, const GraphView& previous, Draft& draft);

// Returns false at the end of the file. An incremental line changes `previous`, whose `starts` may be null.
bool parse_graph6(Text& text, Draft& draft, const GraphView& previous);

}  // namespace cellsplit::io
