#include "io/draft.hpp"

namespace cellsplit::io {

void Draft::start(Format format) {
  traits = {.format = format};
  edges.clear();
  small.reset();
  labels.clear();
  has_weights = false;
  colors.clear();
  promised_edges.reset();
  notes.clear();
  line = {};
}

bool Draft::apply_directive(Words comment) {
  if (comment.next() != "cellsplit:") return false;
  while (!comment.empty()) {
    const std::string_view word = comment.next();
    traits.directed |= word == "directed";
    traits.multi |= word == "multi";
    traits.labeled |= word == "edge-labels";
  }
  return true;
}

uint32_t Draft::claim_vertices(uint64_t count) const {
  if (count > static_cast<uint64_t>(options.max_vertices)) {
    throw Fault(Status::limit_exceeded,
                "the file claims " + std::to_string(count) + " vertices, but the limit is " +
                    std::to_string(options.max_vertices) + "; --max-vertices raises it as far as " +
                    std::to_string(INT32_MAX));
  }
  return static_cast<uint32_t>(count);
}

void Draft::expect_entries(uint64_t promised, const char* hint) {
  if (edges.size() < promised) {
    reject("the header promises ", counted(promised, "edge", "edges"), ", but the graph ends after ",
           edges.size(), hint);
  }
  if (edges.size() > promised) promised_edges = promised;
}

}  // namespace cellsplit::io
