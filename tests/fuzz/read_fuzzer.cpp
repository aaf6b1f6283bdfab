// libFuzzer target for every reader. The first two bytes choose the format and the options.
#include <cstdio>
#include <cstdlib>

#include "io_testing.hpp"

using namespace cellsplit::test;

namespace {

constexpr int kMaxVertices = 2000;

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "broken: %s (last error: %s)\n", claim, cellsplit_last_error());
  std::abort();
}

cellsplit_read_options options_from(uint8_t first, uint8_t second) {
  cellsplit_read_options options{.format = first % 8,
                                 .direction = first / 8 % 3,
                                 .multi = second & 1,
                                 .edge_labels = second >> 1 & 1,
                                 .max_vertices = kMaxVertices,
                                 .header = first / 24 % 3,
                                 .columns = (second & 12) == 12 ? "3,1,2" : nullptr};
  options.simple = (second & 19) == 16 && options.direction != CELLSPLIT_DIRECTED ? 1 : 0;
  return options;
}

// Tiny chunks send even these inputs through the paths for large files.
Context make_chunked_context() {
  Context context = make_context(CELLSPLIT_CPU, 1);
  tune(context, {.grain = 3});
  return context;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  if (size < 2) return 0;
  static const Context plain = make_context(CELLSPLIT_CPU, 1);
  static const Context chunked = make_chunked_context();
  const cellsplit_read_options options = options_from(bytes[0], bytes[1]);
  const std::string_view text(reinterpret_cast<const char*>(bytes) + 2, size - 2);

  std::vector<ReadGraph> graphs;
  std::vector<ReadGraph> again;
  const cellsplit_status status = read_graphs(open_text(plain, text, options), graphs);
  const std::string message = cellsplit_last_error();
  require(status == CELLSPLIT_OK || status == CELLSPLIT_INVALID_FILE || status == CELLSPLIT_LIMIT_EXCEEDED,
          "only the file can be at fault");
  require(read_graphs(open_text(chunked, text, options), again) == status && graphs.size() == again.size() &&
              message == cellsplit_last_error(),
          "chunks do not change the outcome");
  for (size_t i = 0; i < graphs.size(); ++i) {
    const TestGraph& graph = graphs[i].graph;
    require(same_graph(graph, again[i].graph) && graphs[i].names == again[i].names,
            "chunks do not change a graph");
    for (int v = 0; v < graph.vertices; ++v) require(std::ranges::is_sorted(graph.row(v)), "rows ascend");
    require(same_graph(graph, read_one(written(graph, CELLSPLIT_FORMAT_AUTO)).graph), "a graph reads back");
  }
  return 0;
}
