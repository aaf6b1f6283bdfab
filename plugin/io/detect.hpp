#pragma once

#include <string_view>

#include "io/format.hpp"
#include "io/text.hpp"

namespace cellsplit::io {

// The format that a file's name suggests, ignoring a compression suffix; `automatic` if none.
Format format_of_name(std::string_view path);

// Recognizes the format from the first lines, and from the name where those allow several. Gives graph6 for
// its whole family and for an empty file. Refuses formats that it knows but cannot read.
Format detect_format(Text& text);

}  // namespace cellsplit::io
