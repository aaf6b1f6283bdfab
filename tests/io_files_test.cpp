// Compressed files, and public files as their publishers distribute them.
#include <sstream>

#include "command_testing.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

TEST_CASE("compressed files are read whole or refused", "[io]") {
  const std::string packer = GENERATE("gzip", "bzip2", "xz", "zstd");
  CAPTURE(packer);
  const ScratchFolder folder;
  const TestGraph graph = family("grid", 40'000);
  const std::string text = written(graph, CELLSPLIT_FORMAT_EDGE_LIST);
  const auto pack = [&](const std::string& plain) {
    folder.write("plain", plain);
    return run_in(folder, packer + " -1 -c plain").out;
  };
  const std::string packed = pack(text);
  if (packed.empty()) return skip(packer + " is not installed");

  CHECK(same_graph(read_one(packed).graph, graph));
  const std::string streams =
      pack(text.substr(0, 1001)) + pack("") + pack(text.substr(1001)) + std::string(8, '\0');
  CHECK(same_graph(read_one(streams).graph, graph));
  for (const size_t size : {size_t{12}, packed.size() / 2, packed.size() - 1}) {
    check_failure(status_of_reading(packed.substr(0, size)), CELLSPLIT_INVALID_FILE, {packer, "cut short"});
  }
  std::string damaged = packed;
  damaged[damaged.size() - 3] ^= 1;
  check_failure(status_of_reading(damaged), CELLSPLIT_INVALID_FILE, {packer, "damaged"});
  check_failure(status_of_reading(packed + "trailing text, not a stream"), CELLSPLIT_INVALID_FILE, {packer});
}

TEST_CASE("public graphs have their known sizes", "[io]") {
  const auto table = public_graph_or_skip("expected.tsv");
  if (!table) return;
  const Context context = make_context(CELLSPLIT_CPU);
  std::istringstream rows(contents_of(*table));
  std::string row;
  std::getline(rows, row);
  while (std::getline(rows, row)) {
    std::string name;
    int vertices = 0;
    uint64_t edges = 0;
    std::istringstream(row) >> name >> vertices >> edges;
    CAPTURE(name);
    const ReadGraph read = read_all(open_path(context, table->parent_path() / name, {.simple = 1})).at(0);
    CHECK(read.graph.vertices == vertices);
    CHECK(read.edges == edges);
  }
}

TEST_CASE("public files with oddities", "[io]") {
  const auto folder = public_graph_or_skip("quirks");
  if (!folder) return;
  const Context context = make_context(CELLSPLIT_CPU);
  for (const auto& [name, count] : {std::pair("gap-graph5.g6.gz", 34U),
                                    {"gap-boolean_row_spaces.d6.gz", 393U},
                                    {"nautestm-incremental.s6", 16U},
                                    {"nautestd.d6", 14U},
                                    {"planarity-N5-all.g6", 34U}}) {
    CHECK(read_all(open_path(context, *folder / name)).size() == count);
  }
  std::vector<ReadGraph> graphs;
  check_failure(read_graphs(open_path(context, *folder / "soc-Epinions1-TRUNCATED.txt.gz"), graphs),
                CELLSPLIT_INVALID_FILE, {"cut short"});
}
