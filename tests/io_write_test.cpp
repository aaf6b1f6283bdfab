// Writers, against the readers and against nauty, and atomic output.
#include "io_testing.hpp"
#include "testing.hpp"

#include "support/nauty_peer.hpp"

#include <gtools.h>

using namespace cellsplit::test;

namespace {

Output open_output(const std::filesystem::path& path, std::string_view text) {
  Output output;
  ok(cellsplit_output_init(output.out(), path.c_str()));
  ok(cellsplit_output_write(output, text.data(), text.size()));
  return output;
}

}  // namespace

TEST_CASE("every writer's graphs read back without options", "[io]") {
  int written_by_format[CELLSPLIT_FORMAT_EDGE_LIST + 1] = {};
  for (const Features& features : every_feature_set()) {
    for (const int vertices : {1, 2, 3, 4, 8, 16, 62, 63, 64, 130}) {
      for (const int edges : {2, 6 * vertices}) {
        const TestGraph sample = mixed_graph(vertices, edges, features, vertices + edges);
        for (const cellsplit_format format :
             {CELLSPLIT_FORMAT_AUTO, CELLSPLIT_FORMAT_GRAPH6, CELLSPLIT_FORMAT_SPARSE6,
              CELLSPLIT_FORMAT_DIGRAPH6, CELLSPLIT_FORMAT_DIMACS, CELLSPLIT_FORMAT_EDGE_LIST}) {
          std::string text;
          if (write_graph(sample, format, text) != CELLSPLIT_OK) {
            REQUIRE((text.empty() && format != CELLSPLIT_FORMAT_AUTO && format != CELLSPLIT_FORMAT_DIMACS));
            continue;
          }
          CAPTURE(text);
          REQUIRE(same_graph(read_one(text).graph, sample));
          REQUIRE(written(scattered(sample, 1), format) == text);
          ++written_by_format[format];
        }
      }
    }
  }
  for (const cellsplit_format format : {CELLSPLIT_FORMAT_GRAPH6, CELLSPLIT_FORMAT_SPARSE6,
                                        CELLSPLIT_FORMAT_DIGRAPH6, CELLSPLIT_FORMAT_EDGE_LIST}) {
    CHECK(written_by_format[format] >= 20);
  }
}

TEST_CASE("the graph6 family is written exactly as nauty writes it", "[io]") {
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Random random(seed);
    const int vertices = seed % 2 == 0 ? 2 << random.below(4) : 1 + random.below(70);
    const int edges = 1 + random.below(2 * vertices);
    const auto check_like_nauty = [&](const Features& features, cellsplit_format format,
                                      char* (*encode)(sparsegraph*)) {
      // Reading sorts the rows, which nauty's sparse6 writer follows.
      const TestGraph sample =
          read_one(written(mixed_graph(vertices, edges, features, seed), CELLSPLIT_FORMAT_DIMACS)).graph;
      sparsegraph theirs = sparsegraph_of(sample);
      const std::string text = encode(&theirs);
      REQUIRE(written(sample, format) == text);
      REQUIRE(same_graph(read_one(text).graph, sample));
    };
    check_like_nauty({}, CELLSPLIT_FORMAT_GRAPH6, sgtog6);
    check_like_nauty({.loops = true, .parallel = true}, CELLSPLIT_FORMAT_SPARSE6, sgtos6);
    check_like_nauty({.directed = true, .loops = true}, CELLSPLIT_FORMAT_DIGRAPH6, sgtod6);
  }
}

TEST_CASE("extreme graphs read back", "[io]") {
  for (const TestGraph& sample :
       {TestGraph{}, family("road", 300'000),
        from_arcs(2, {{0, 1, UINT64_MAX}, {0, 1, UINT64_MAX}, {1, 1, 0}}, {UINT64_MAX, 0})}) {
    CHECK(same_graph(read_one(written(sample, CELLSPLIT_FORMAT_AUTO)).graph, sample));
  }
  CHECK(read_one(written({}, CELLSPLIT_FORMAT_EDGE_LIST)).graph.vertices == 0);
}

TEST_CASE("a writer refuses what it would lose, and invalid views", "[io]") {
  std::string text;
  check_failure(write_graph(from_edges(1, {{0, 0}}), CELLSPLIT_FORMAT_GRAPH6, text),
                CELLSPLIT_INVALID_ARGUMENT, {"loops"});
  check_failure(write_graph(from_edges(1, {}), CELLSPLIT_FORMAT_EDGE_LIST, text), CELLSPLIT_INVALID_ARGUMENT,
                {"isolated"});
  check_failure(write_graph({}, CELLSPLIT_FORMAT_METIS, text), CELLSPLIT_INVALID_ARGUMENT);
  TestGraph sample = from_arcs(2, {{0, 1}});
  sample.directed = false;
  check_failure(write_graph(sample, CELLSPLIT_FORMAT_AUTO, text), CELLSPLIT_INVALID_GRAPH, {"only one end"});
  sample.neighbors[0] = 2;
  check_failure(write_graph(sample, CELLSPLIT_FORMAT_AUTO, text), CELLSPLIT_INVALID_GRAPH, {"out of range"});
}

TEST_CASE("an output file appears whole or not at all", "[io]") {
  namespace fs = std::filesystem;
  const ScratchFolder folder;
  const fs::path path = folder.write("out", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("out", folder / "link");
  const std::string large(1 << 20, 'x');

  open_output(path, large).reset();
  CHECK(contents_of(path) == "old");
  CHECK(folder.listing() == "link out");

  const Output output = open_output(folder / "link", large);
  CHECK(contents_of(path) == "old");
  ok(cellsplit_output_commit(output));
  CHECK((contents_of(path) == large));
  CHECK(folder.listing() == "link out");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  check_failure(cellsplit_output_write(output, "x", 1), CELLSPLIT_INVALID_ARGUMENT, {"closed"});
}

TEST_CASE("a full disk and a missing folder are errors", "[io]") {
  check_failure(cellsplit_output_commit(open_output("/dev/full", "x")), CELLSPLIT_IO_ERROR, {"No space"});
  const ScratchFolder folder;
  Output output;
  check_failure(cellsplit_output_init(output.out(), (folder / "missing/out").c_str()), CELLSPLIT_IO_ERROR,
                {"missing/out"});
}
