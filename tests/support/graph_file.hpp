#pragma once

#include <filesystem>

#include "support/handles.hpp"
#include "support/test_graph.hpp"

namespace cellsplit::test {

// The first graph of a file, without direction, loops, repeats, labels and colors.
inline TestGraph read_simple_graph(const std::filesystem::path& path) {
  const auto options = sized<cellsplit_read_options>({.simple = 1});
  Handle<cellsplit_reader, cellsplit_reader_free> reader;
  ok(cellsplit_reader_init(reader.out(), make_context(CELLSPLIT_CPU), path.c_str(), &options));
  auto record = sized<cellsplit_record>();
  ok(cellsplit_reader_next(reader, nullptr, &record));
  if (record.view == nullptr) throw std::runtime_error(path.string() + " holds no graph");
  TestGraph graph = from_view(*record.view);
  graph.colors.clear();
  return graph;
}

}  // namespace cellsplit::test
