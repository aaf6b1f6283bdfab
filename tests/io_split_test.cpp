// Handing a reader's next lines to another reader.
#include "io_testing.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

// Splits wherever it can, and counts the graphs that were read in place.
std::vector<ReadGraph> read_in_parts(const Reader& whole, size_t bytes, int& in_place) {
  const Context other = make_context(CELLSPLIT_CPU, 1);
  std::vector<ReadGraph> graphs;
  for (auto record = sized<cellsplit_record>();;) {
    Reader part;
    uint64_t count = 0;
    ok(cellsplit_reader_split(part.out(), other, whole, bytes, nullptr, &count));
    REQUIRE((count == 0) == (part.get() == nullptr));
    if (count > 0) {
      const size_t before = graphs.size();
      ok(read_graphs(part, graphs));
      REQUIRE(graphs.size() == before + count);
      continue;
    }
    ok(cellsplit_reader_next(whole, nullptr, &record));
    if (record.view == nullptr) return graphs;
    graphs.push_back({.graph = from_view(*record.view)});
    ++in_place;
  }
}

}  // namespace

TEST_CASE("parts of any size give the graphs of the whole", "[io]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  const std::string huge = written(from_edges(300'000, {{0, 1}}), CELLSPLIT_FORMAT_SPARSE6);
  const std::string text = ">A log\nBw\nA_\r\n\n&AO\n>>graph6<<Bo\n>Z ; log\n;f\n;n\n" + huge + "C~\n:An";
  for (const int simple : {0, 1}) {
    const std::vector<ReadGraph> expected = read_all(open_text(context, text, {.simple = simple}));
    for (const size_t bytes : {0, 5, 1000}) {
      int in_place = 0;
      const std::vector<ReadGraph> found =
          read_in_parts(open_text(context, text, {.simple = simple}), bytes, in_place);
      CHECK(std::ranges::equal(found, expected, same_graph, &ReadGraph::graph, &ReadGraph::graph));
      CHECK(in_place == 4);  // the first, the incremental ones and the huge one
    }
  }
}

TEST_CASE("other formats are not split", "[io]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  int in_place = 0;
  read_in_parts(open_text(context, "p edge 2 1\ne 1 2\np edge 3 0\n"), 1000, in_place);
  CHECK(in_place == 2);
}

TEST_CASE("a part blames the line of the whole file", "[io]") {
  const Context context = make_context(CELLSPLIT_CPU, 1);
  int in_place = 0;
  CHECK_THROWS_WITH(read_in_parts(open_text(context, "Bw\n\nBw\nBw\nDq\n"), 1, in_place),
                    "status 9: input:5: a graph on 5 vertices needs 2 characters after its vertex count, but "
                    "the line has 1");
}
