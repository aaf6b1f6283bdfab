// Reading and writing graphs in tests, benchmarks and the fuzzer.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "support/handles.hpp"
#include "support/test_graph.hpp"

namespace cellsplit::test {

using Reader = Handle<cellsplit_reader, cellsplit_reader_free>;
using Output = Handle<cellsplit_output, cellsplit_output_free>;

struct ReadGraph {
  TestGraph graph;
  std::vector<std::string> names;
  cellsplit_format format = CELLSPLIT_FORMAT_AUTO;
  uint64_t edges = 0;
  std::string notes;
  std::string text;

  // Such as "a-b b-c:7 c>d x": the edges by name with their labels, then the vertices without any.
  [[nodiscard]] std::string picture() const {
    std::string shown;
    std::vector<bool> touched(graph.vertices);
    for (const auto& [from, to, label] : graph.arcs()) {
      touched[from] = touched[to] = true;
      if (!graph.directed && from > to) continue;
      shown += names[from] + (graph.directed ? ">" : "-") + names[to];
      shown += graph.labels.empty() ? " " : ":" + std::to_string(label) + " ";
    }
    for (int v = 0; v < graph.vertices; ++v) shown += touched[v] ? "" : names[v] + " ";
    return shown.substr(0, shown.size() - 1);
  }
};

// Stops at the first failure, and returns its status.
inline cellsplit_status read_graphs(cellsplit_reader* reader, std::vector<ReadGraph>& graphs) {
  for (auto record = sized<cellsplit_record>();;) {
    const cellsplit_status status = cellsplit_reader_next(reader, nullptr, &record);
    if (status != CELLSPLIT_OK || record.view == nullptr) return status;
    ReadGraph read{.graph = from_view(*record.view),
                   .format = record.format,
                   .edges = record.edges,
                   .notes = record.notes};
    if (record.text != nullptr) read.text.assign(record.text, record.text_size);
    for (int v = 0; v < read.graph.vertices; ++v) {
      const char* name = nullptr;
      ok(cellsplit_reader_vertex_name(reader, v, &name));
      read.names.emplace_back(name);
    }
    graphs.push_back(std::move(read));
  }
}

inline Reader open_text(cellsplit_context* context, std::string_view text,
                        cellsplit_read_options options = {}, const char* name = "input") {
  options.size = sizeof options;
  Reader reader;
  ok(cellsplit_reader_init_memory(reader.out(), context, name, text.data(), text.size(), &options));
  return reader;
}

inline Reader open_path(cellsplit_context* context, const std::filesystem::path& path,
                        cellsplit_read_options options = {}) {
  options.size = sizeof options;
  Reader reader;
  ok(cellsplit_reader_init(reader.out(), context, path.c_str(), &options));
  return reader;
}

inline std::vector<ReadGraph> read_all(const Reader& reader) {
  std::vector<ReadGraph> graphs;
  ok(read_graphs(reader, graphs));
  return graphs;
}

inline ReadGraph read_one(std::string_view text, const cellsplit_read_options& options = {},
                          const char* name = "input") {
  std::vector<ReadGraph> graphs = read_all(open_text(make_context(CELLSPLIT_CPU, 1), text, options, name));
  if (graphs.size() != 1)
    throw std::runtime_error("the text holds " + std::to_string(graphs.size()) + " graphs");
  return std::move(graphs[0]);
}

inline cellsplit_status status_of_reading(std::string_view text, const cellsplit_read_options& options = {},
                                          const char* name = "input") {
  std::vector<ReadGraph> graphs;
  return read_graphs(open_text(make_context(CELLSPLIT_CPU, 1), text, options, name), graphs);
}

inline cellsplit_status write_graph(const TestGraph& graph, cellsplit_format format, std::string& text) {
  Output output;
  ok(cellsplit_output_init(output.out(), nullptr));
  const cellsplit_graph_view view = graph.view();
  const cellsplit_status status = cellsplit_output_graph(output, &view, format);
  const char* bytes = nullptr;
  size_t size = 0;
  ok(cellsplit_output_take(output, &bytes, &size));
  text.assign(bytes, size);
  return status;
}

inline std::string written(const TestGraph& graph, cellsplit_format format) {
  std::string text;
  ok(write_graph(graph, format, text));
  return text;
}

// Whether the graphs are equal, vertex for vertex, whatever the order inside their rows.
inline bool same_graph(const TestGraph& a, const TestGraph& b) {
  const auto contents = [](const TestGraph& graph) {
    std::vector<std::tuple<int, int, uint64_t>> all;
    for (const auto& [from, to, label] : graph.arcs()) all.emplace_back(from, to, label);
    for (int v = 0; v < graph.vertices; ++v) all.emplace_back(v, -1, graph.color(v));
    std::ranges::sort(all);
    return all;
  };
  return a.directed == b.directed && contents(a) == contents(b);
}

inline std::string contents_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

// A new folder that is removed with all its files.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "cellsplit-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  std::filesystem::path write(const std::string& name, std::string_view text) const {
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
  }

  // The names of its files in order, with spaces between them.
  [[nodiscard]] std::string listing() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(path_))
      names.push_back(entry.path().filename());
    std::ranges::sort(names);
    std::string all;
    for (const std::string& name : names) all += (all.empty() ? "" : " ") + name;
    return all;
  }

 private:
  std::filesystem::path path_;
};

}  // namespace cellsplit::test
