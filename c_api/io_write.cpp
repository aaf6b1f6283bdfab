#include "cellsplit/io.h"
#include "handles.hpp"
#include "io/writer.hpp"

using namespace cellsplit;

struct cellsplit_output {
  std::unique_ptr<io::Output> output;
  io::Writer writer;
  std::string taken;
};

namespace {

io::Output& output_of(const cellsplit_output* handle) { return *required(handle, "the output").output; }

}  // namespace

cellsplit_status cellsplit_output_init(cellsplit_output** out, const char* path) {
  return init_handle(out, [&] {
    return cellsplit_output{path != nullptr ? std::make_unique<io::Output>(path)
                                            : std::make_unique<io::Output>()};
  });
}

void cellsplit_output_free(cellsplit_output** output) { free_handle(output); }

cellsplit_status cellsplit_output_write(cellsplit_output* output, const void* bytes, size_t size) {
  return guarded([&] {
    io::Output& self = output_of(output);
    if (size > 0) self.buffer().append(&required(static_cast<const char*>(bytes), "bytes"), size);
    self.drain();
  });
}

cellsplit_status cellsplit_output_graph(cellsplit_output* output, const cellsplit_graph_view* view,
                                        cellsplit_format format) {
  return guarded([&] {
    io::Output& self = output_of(output);
    const auto [graph, memory] = read_view(view);
    if (memory != Memory::host) {
      fail(Status::invalid_argument, "only a graph in host memory can be written");
    }
    output->writer.write(graph, read_enum(format, io::Format::edge_list, "the format"), self);
  });
}

cellsplit_status cellsplit_output_take(cellsplit_output* output, const char** bytes, size_t* size) {
  return guarded([&] {
    std::string& buffer = output_of(output).buffer();
    required(bytes, "bytes");
    required(size, "size") = buffer.size();
    output->taken.swap(buffer);
    buffer.clear();
    *bytes = output->taken.c_str();
  });
}

cellsplit_status cellsplit_output_flush(cellsplit_output* output) {
  return guarded([&] { output_of(output).flush(); });
}

cellsplit_status cellsplit_output_commit(cellsplit_output* output) {
  return guarded([&] { output_of(output).commit(); });
}

cellsplit_status cellsplit_output_temporary_path(const cellsplit_output* output, const char** path) {
  return guarded([&] { required(path, "path") = output_of(output).temporary_path().c_str(); });
}
