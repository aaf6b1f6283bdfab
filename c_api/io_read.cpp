#include "cellsplit/io.h"
#include "handles.hpp"
#include "io/detect.hpp"
#include "io/reader.hpp"

using namespace cellsplit;

struct cellsplit_reader {
  std::shared_ptr<Context> context;
  std::unique_ptr<io::Reader> reader;
  cellsplit_graph_view view;
  std::string vertex_name;
};

namespace {

static_assert(static_cast<int>(io::Format::edge_list) == CELLSPLIT_FORMAT_EDGE_LIST);

io::ReadOptions read_options(const cellsplit_read_options* options) {
  const auto given = read_struct(options, "options");
  if (given.max_vertices < 0) fail(Status::invalid_argument, "max_vertices is negative");
  if (given.simple != 0 &&
      (given.multi != 0 || given.edge_labels != 0 || given.direction == CELLSPLIT_DIRECTED)) {
    fail(Status::invalid_argument, "--simple drops what --directed, --multi and --edge-labels ask for");
  }
  return {.format = read_enum(given.format, io::Format::edge_list, "the format"),
          .direction = read_enum(given.direction, io::Direction::undirected, "the direction"),
          .header = read_enum(given.header, io::Header::absent, "header"),
          .multi = given.multi != 0,
          .edge_labels = given.edge_labels != 0,
          .simple = given.simple != 0,
          .max_vertices = given.max_vertices > 0 ? given.max_vertices : CELLSPLIT_DEFAULT_MAX_VERTICES,
          .columns = given.columns != nullptr ? given.columns : "",
          .colors_path = given.colors_path != nullptr ? given.colors_path : ""};
}

template <class... Input>
cellsplit_reader make_reader(cellsplit_context* context, const cellsplit_read_options* options,
                             const Input&... input) {
  const std::shared_ptr<Context>& owner = required(context, "the context").context;
  cellsplit_reader handle{.context = owner};
  handle.reader = std::make_unique<io::Reader>(owner->host(), read_options(options), input...);
  return handle;
}

const io::VertexNames& current_names(const cellsplit_reader* handle) {
  const io::Reader& reader = *required(handle, "the reader").reader;
  if (!reader.has_graph()) fail(Status::invalid_argument, "the reader has no current graph");
  return reader.draft().names;
}

}  // namespace

cellsplit_status cellsplit_reader_init(cellsplit_reader** out, cellsplit_context* context, const char* path,
                                       const cellsplit_read_options* options) {
  return init_handle(out,
                     [&] { return make_reader(context, options, std::string(&required(path, "the path"))); });
}

cellsplit_status cellsplit_reader_init_memory(cellsplit_reader** out, cellsplit_context* context,
                                              const char* name, const void* bytes, size_t size,
                                              const cellsplit_read_options* options) {
  return init_handle(out, [&] {
    const auto* text = static_cast<const char*>(bytes);
    if (size > 0) required(text, "bytes");
    return make_reader(context, options, std::string(name != nullptr ? name : "memory"),
                       std::string_view(text, size));
  });
}

void cellsplit_reader_free(cellsplit_reader** reader) { free_handle(reader); }

cellsplit_status cellsplit_reader_next(cellsplit_reader* reader, const cellsplit_watch* watch,
                                       cellsplit_record* record) {
  return guarded([&] {
    io::Reader& self = *required(reader, "the reader").reader;
    write_struct(record, {.notes = ""}, "record");
    if (!self.next(read_watch(watch))) return;
    const GraphView& graph = self.graph().view();
    const io::Tally& tally = self.graph().tally();
    const io::Draft& draft = self.draft();
    reader->view = {.size = sizeof reader->view,
                    .vertices = graph.vertices,
                    .directed = graph.directed ? 1 : 0,
                    .starts = graph.starts,
                    .neighbors = graph.neighbors,
                    .labels = graph.labels,
                    .colors = graph.colors};
    write_struct(record,
                 {.view = &reader->view,
                  .format = static_cast<cellsplit_format>(draft.traits.format),
                  .line = self.line(),
                  .edges = tally.edges,
                  .loops = tally.loops,
                  .merged_edges = tally.merged,
                  .dropped_loops = tally.dropped_loops,
                  .notes = draft.notes.c_str(),
                  .text = draft.line.data(),
                  .text_size = draft.line.size()},
                 "record");
  });
}

cellsplit_status cellsplit_reader_has_more(cellsplit_reader* reader, const cellsplit_watch* watch,
                                           int* more) {
  return guarded([&] {
    current_names(reader);
    required(more, "more") = reader->reader->has_more(read_watch(watch)) ? 1 : 0;
  });
}

cellsplit_status cellsplit_reader_split(cellsplit_reader** part, cellsplit_context* context,
                                        cellsplit_reader* reader, size_t bytes, const cellsplit_watch* watch,
                                        uint64_t* graphs) {
  return guarded([&] {
    required(part, "the output pointer") = nullptr;
    required(graphs, "graphs") = 0;
    cellsplit_reader handle{.context = required(context, "the context").context};
    auto [made, count] =
        required(reader, "the reader").reader->split(handle.context->host(), bytes, read_watch(watch));
    if (!made) return;
    handle.reader = std::move(made);
    *part = new cellsplit_reader(std::move(handle));
    *graphs = count;
  });
}

cellsplit_status cellsplit_reader_vertex_name(cellsplit_reader* reader, int vertex, const char** name) {
  return guarded([&] {
    const io::VertexNames& names = current_names(reader);
    if (vertex < 0 || static_cast<size_t>(vertex) >= names.size()) {
      fail(Status::invalid_argument, "vertex ", vertex, " is out of range: the graph has ", names.size());
    }
    names.get(vertex, reader->vertex_name);
    required(name, "name") = reader->vertex_name.c_str();
  });
}

cellsplit_status cellsplit_reader_find_vertex(const cellsplit_reader* reader, const char* name, int* vertex) {
  return guarded([&] {
    const auto found = current_names(reader).find(&required(name, "name"));
    required(vertex, "vertex") = found ? static_cast<int>(*found) : -1;
  });
}

cellsplit_status cellsplit_format_of_path(const char* path, cellsplit_format* format) {
  return guarded([&] {
    required(format, "format") =
        static_cast<cellsplit_format>(io::format_of_name(&required(path, "the path")));
  });
}
