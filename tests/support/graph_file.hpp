#pragma once

#include <filesystem>
#include <vector>

#include "support/handles.hpp"
#include "support/test_graph.hpp"

namespace cellsplit::test {

// The graphs of a file, without direction, loops, repeats, labels and colors.
inline std::vector<TestGraph> read_simple_graphs(const std::filesystem::path& path, size_t limit = SIZE_MAX) {
  const auto options = sized<cellsplit_read_options>({.simple = 1});
  Handle<cellsplit_reader, cellsplit_reader_free> reader;
  ok(cellsplit_reader_init(reader.out(), make_context(CELLSPLIT_CPU), path.c_str(), &options));
  std::vector<TestGraph> graphs;
  while (graphs.size() < limit) {
    auto record = sized<cellsplit_record>();
    ok(cellsplit_reader_next(reader, nullptr, &record));
    if (record.view == nullptr) break;
    graphs.emplace_back(from_view(*record.view)).colors.clear();
  }
  if (graphs.empty()) throw std::runtime_error(path.string() + " holds no graph");
  return graphs;
}

// The first of them.
inline TestGraph read_simple_graph(const std::filesystem::path& path) {
  return std::move(read_simple_graphs(path, 1).front());
}

}  // namespace cellsplit::test
