// Each format with a header or a fixed syntax: what it means, and what is refused.
#include "io_testing.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

std::string picture(std::string_view text, const cellsplit_read_options& options = {},
                    const char* name = "input") {
  return read_one(text, options, name).picture();
}

std::vector<std::string> pictures(std::string_view text) {
  std::vector<std::string> all;
  for (const ReadGraph& graph : read_all(open_text(make_context(CELLSPLIT_CPU), text)))
    all.push_back(graph.picture());
  return all;
}

void check_refused(std::string_view text, const std::vector<std::string>& words, const char* name = "input") {
  CAPTURE(text);
  check_failure(status_of_reading(text, {}, name), CELLSPLIT_INVALID_FILE, words);
}

const std::string kBanner = "%%MatrixMarket matrix ";

}  // namespace

TEST_CASE("graph6, sparse6 and digraph6 lines", "[io]") {
  CHECK(picture("DQc\n") == "0-2 0-4 1-3 3-4");
  CHECK(picture(":Fa@x^\n") == "0-1 0-2 1-2 5-6 3 4");
  CHECK(picture("&BP?\n") == "0>1 1>2");
  CHECK(picture("+BP?\n") == "1>0 2>1");
  CHECK(picture("?\n").empty());
  CHECK(picture("A_", {.direction = CELLSPLIT_DIRECTED}) == "0>1 1>0");
  CHECK(picture("&BP?", {.direction = CELLSPLIT_UNDIRECTED}) == "0-1 1-2");
}

TEST_CASE("sparse6 keeps parallel edges and loops unless asked for a simple graph", "[io]") {
  const std::string text = written(from_edges(3, {{0, 1}, {0, 1}, {2, 2}}), CELLSPLIT_FORMAT_SPARSE6);
  CHECK(picture(text) == "0-1 0-1 2-2");
  const ReadGraph simple = read_one(text, {.simple = 1});
  CHECK(simple.picture() == "0-1 2");
  CHECK(simple.notes == "merged 1 repeated edge\ndropped 1 loop\n");
}

TEST_CASE("a graph6 file may have headers, log lines and mixed kinds", "[io]") {
  const std::string text = ">A geng -c 2\n>>graph6<<A_\r\n\n>>graph6<<A?\n>>digraph6<<&BP?\n>Z 3 graphs\n";
  CHECK(pictures(text) == std::vector<std::string>{"0-1", "0 1", "0>1 1>2"});
  CHECK(read_all(open_text(make_context(CELLSPLIT_CPU), text))[0].text == "A_");
  CHECK(pictures("").empty());
}

TEST_CASE("an incremental line toggles edges of the graph before it", "[io]") {
  const std::string change = written(from_edges(5, {{0, 2}, {1, 2}}), CELLSPLIT_FORMAT_SPARSE6).substr(2);
  const auto graphs = read_all(open_text(make_context(CELLSPLIT_CPU), "DQc\n;" + change + ";" + change));
  REQUIRE(graphs.size() == 3);
  CHECK(graphs[1].picture() == "0-4 1-2 1-3 3-4");
  CHECK(graphs[1].text.empty());
  CHECK(graphs[2].picture() == graphs[0].picture());
  check_refused(";" + change, {"input:1:", "incremental"});
  check_refused("&BP?\n;" + change, {"input:2:", "incremental"});
}

TEST_CASE("damaged graph6 lines are refused", "[io]") {
  check_refused("DQc\nDQ\n", {"input:2:", "needs 2", "has 1"});
  check_refused("DQcc\n", {"input:1:", "has 3"});
  check_refused("DQc\nDQc\nD5c\n", {"input:3:", "\"5\""});
  check_refused("A`\n", {"padding"});
  check_refused(":~?\n", {"vertex count"});
  check_refused(":~?@c_\n", {"middle of an edge"});
  check_refused(":D~~??\n", {"beyond the 5"});
}

TEST_CASE("small graphs stream without allocating", "[io]") {
  std::string text;
  for (int i = 0; i < 50'000; ++i) text += "DQc\n:Fa@x^\n&BP?\n";
  const Context context = make_context(CELLSPLIT_CPU);
  const Reader reader = open_text(context, text);
  auto record = sized<cellsplit_record>();
  for (int i = 0; i < 75'000; ++i) ok(cellsplit_reader_next(reader, nullptr, &record));
  const uint64_t before = counters_of(context).host_allocations;
  for (int i = 0; i < 75'000; ++i) ok(cellsplit_reader_next(reader, nullptr, &record));
  CHECK(record.line == 150'000);
  CHECK(counters_of(context).host_allocations == before);
}

TEST_CASE("DIMACS and PACE files", "[io]") {
  CHECK(picture("c hi\np edge 4 2\ne 1 2\nc between\ne 3 2\n") == "1-2 2-3 4");
  CHECK(picture("p col 2 2\ne 1 2\ne 2 1\n") == "1-2");
  CHECK(picture("p edge 2 1\ne 1 2\ne 2 1\n") == "1-2");
  CHECK(picture("p tw 3 2\n1 2\n3 3\n") == "1-2 3-3");
  CHECK(picture("p sp 2 2\na 1 2 7\na 2 1 9\n") == "1>2 2>1");
  CHECK(picture("p sp 2 2\na 1 2 7\na 2 1 9\n", {.edge_labels = 1}) == "1>2:7 2>1:9");
  CHECK(picture("p edge 2 1\ne 2 1\n", {.direction = CELLSPLIT_DIRECTED}) == "2>1");
  CHECK(read_one("p edge 3 0\nn 3 9223372036854775808\nn 1 5\n").graph.colors ==
        std::vector<uint64_t>{5, 0, uint64_t{1} << 63});
  CHECK(pictures("p edge 2 1\nn 1 4\ne 1 2\nc next\np edge 1 0\n") == std::vector<std::string>{"1-2", "1"});
}

TEST_CASE("damaged DIMACS files are refused", "[io]") {
  check_refused("p edge 3 2\ne 1 2\n", {"input:2:", "promises 2 edges", "after 1"});
  check_refused("p edge 4 2\ne 1 2\ne 2 3\ne 3 4\n", {"promises 2 edges", "has 3"});
  check_refused("p edge 3 2\ne 1 2\ne 1 3\ne 2 3\ne 3 3\n", {"promises 2 edges", "has 4"});
  check_refused("p edge 3 1\ne 1 4\n", {"input:2:", "vertex 4", "1 to 3"});
  check_refused("p edge 3 1\ne 0 1\n", {"vertex 0"});
  check_refused("p edge 3 1\n\ne 1 2x\n", {"input:3:", "\"2x\""});
  check_refused("p edge 3 1\ne 1\n", {"input:2:", "ends"});
  check_refused("p edge 3 1\nx 1 2\n", {"\"x\""});
  check_refused("p edge 2 0\nn 1 3\nn 1 4\n", {"input:3:", "another color"});
  check_refused("p cnf 3 1\n1 2 0\n", {"\"cnf\""});
  check_refused("e 1 2\ne 2 3\n", {"p edge"});
}

TEST_CASE("Matrix Market files", "[io]") {
  CHECK(picture(kBanner + "coordinate pattern general\n% hi\n3 3 2\n1 2\n3 3\n") == "1>2 3>3");
  const std::string symmetric = kBanner + "coordinate real symmetric\n2 2 1\n2 1 4.0\n";
  CHECK(picture(symmetric, {.edge_labels = 1}) == "1-2:4");
  CHECK(picture(symmetric, {.direction = CELLSPLIT_DIRECTED}) == "1>2 2>1");
  CHECK(picture(kBanner + "coordinate pattern general\n1 2 1\n1 1\n") == "r1>c1 c2");
  CHECK(picture(kBanner + "array real general\n2 2\n0\n1.5\n0.0\n-0\n") == "2>1");
  CHECK(picture(kBanner + "array complex symmetric\n2 2\n0 0\n0 1\n0 0\n") == "1-2");
  CHECK(picture("2 2 1\n1 2 .5\n", {}, "plain.mtx") == "1>2");
}

TEST_CASE("a skew or Hermitian matrix has the labels of its general form", "[io]") {
  const cellsplit_read_options labeled{.edge_labels = 1};
  CHECK(picture(kBanner + "coordinate integer skew-symmetric\n2 2 1\n2 1 -3\n", labeled) ==
        picture(kBanner + "coordinate real general\n2 2 2\n2 1 -3.0\n1 2 3\n", labeled));
  CHECK(picture(kBanner + "coordinate complex hermitian\n2 2 2\n2 1 1 2\n1 1 5 0\n", labeled) ==
        picture(kBanner + "coordinate complex general\n2 2 3\n2 1 1 2\n1 2 1 -2\n1 1 5 0\n", labeled));
}

TEST_CASE("damaged Matrix Market files are refused", "[io]") {
  check_refused(kBanner + "coordinate pattern general\n2 2 2\n1 2\n", {"promises 2 entries"});
  check_refused(kBanner + "coordinate real general\n2 2 1\n1 2\n", {"input:3:", "value"});
  check_refused(kBanner + "coordinate real general\n2 3 1\n3 1 1\n", {"vertex 3"});
  check_refused(kBanner + "coordinate real symmetric\n2 3 0\n", {"square"});
  check_refused(kBanner + "array real general\n2 2\n1\n2\n3\n", {"row 2, column 2"});
  check_refused(kBanner + "sparse real general\n", {"\"sparse\""});
}

TEST_CASE("METIS files", "[io]") {
  CHECK(picture("% hi\n4 2\n2 4\n1\n\n1\n\n") == "1-2 1-4 3");
  CHECK(picture("3 1\r\n2\r\n1\r\n", {}, "a.graph") == "1-2 3");
  CHECK(picture("2 1 1\n2 7\n1 7\n", {.edge_labels = 1}) == "1-2:7");
  const ReadGraph weighted = read_one("2 1 111 2\n9 8 7 2 5\n9 8 7 1 5\n", {.edge_labels = 1}, "a.graph");
  CHECK(weighted.picture() == "1-2:5");
  CHECK(weighted.notes.find("vertex weights") != std::string::npos);

  const std::string triangle = "3 3\n2 3\n1 3\n1 2\n";
  CHECK(picture(triangle, {}, "a.graph.gz") == "1-2 1-3 2-3");
  CHECK(picture(triangle, {}, "a.edges") == "1-2 1-3 2-3 3-3");
  check_refused(triangle, {"--format metis"});
}

TEST_CASE("damaged METIS files are refused", "[io]") {
  check_refused("3 2\n2\n1 3\n", {"promises 3 vertices", "after 2"}, "a.graph");
  check_refused("2 2\n2\n1\n", {"promises 2 edges"}, "a.graph");
  check_refused("2 1\n2\n1\n1\n", {"a.graph:4:", "more lines"}, "a.graph");
  check_refused("3 1\n2\n3\n\n", {"vertex 1 lists 2", "--directed"}, "a.graph");
  check_refused("2 1 2\n", {"weight code"}, "a.graph");
  check_failure(status_of_reading("2 1 1\n2 7\n1 8\n", {.edge_labels = 1}, "a.graph"), CELLSPLIT_INVALID_FILE,
                {"same weight"});
}

TEST_CASE("a header that claims too many vertices is refused at once", "[io]") {
  for (const std::string& text : {std::string("p edge 4000000000 0\n"), std::string(":~~@~~~~~\n"),
                                  kBanner + "coordinate pattern general\n2000000000 2000000000 0\n"}) {
    check_failure(status_of_reading(text), CELLSPLIT_LIMIT_EXCEEDED,
                  {"limit is 100000000", "--max-vertices"});
  }
  check_failure(status_of_reading("2000000000 0\n", {}, "a.graph"), CELLSPLIT_LIMIT_EXCEEDED);
  check_failure(status_of_reading("p edge 5 0\n", {.max_vertices = 4}), CELLSPLIT_LIMIT_EXCEEDED);
  CHECK(status_of_reading("p edge 5 0\n", {.max_vertices = 5}) == CELLSPLIT_OK);
  check_refused("p edge 5 9000000000000000000\n", {"promises"});
}

TEST_CASE("formats that cannot be read are named", "[io]") {
  check_refused("n=3 g\n0: 1 2;\n1: 2.\nx\n", {"dretog"});
  check_refused("! a path\nAs $=1 n=3 g 2; 3.\n", {"dretog"});
  check_refused("<?xml version=\"1.0\"?>\n<graphml>\n", {"XML"});
  check_refused("digraph G {\n a -> b\n}\n", {"DOT"});
  check_refused("graph [\n node [\n", {"GML"});
  check_refused("*Vertices 2\n", {"Pajek"});
  check_refused("{\"nodes\": [1, 2]}\n", {"JSON"});
  check_refused(std::string("PK\3\4\0\0", 6), {"binary"});
}

TEST_CASE("line ends, marks and stray blanks change no format's graph", "[io]") {
  const auto replaced = [](const std::string& text, const std::string& line_end) {
    std::string result;
    for (const char c : text) result += c == '\n' ? line_end : std::string(1, c);
    return result;
  };
  for (const std::string& text :
       {std::string("DQc\n"), std::string("c hi\np edge 3 1\nn 1 2\ne 1 2\n"),
        std::string("4 2\n2 4\n1\n\n1\n"), kBanner + "coordinate real general\n2 2 1\n1 2 3\n",
        std::string("id1,id2\n1,2\n2,3\n"), std::string("# Directed\nAnn Lee\tBo\nBo\tCy\n")}) {
    CAPTURE(text);
    const std::string clean = picture(text);
    for (const char* line_end : {"\r\n", "\r", "\r\r\n", "  \n ", " \r\n"})
      CHECK(picture(replaced(text, line_end)) == clean);
    CHECK(picture("\xef\xbb\xbf" + text) == clean);
    CHECK(picture("\n \n" + text + "\n\n") == clean);
    CHECK(picture(text.substr(0, text.size() - 1)) == clean);
    std::string utf16 = "\xff\xfe";
    for (const char c : replaced(text, "\r\n")) utf16 += {c, '\0'};
    CHECK(picture(utf16) == clean);
  }
}

TEST_CASE("a reader checks its arguments, and stays failed", "[io]") {
  const Context context = make_context(CELLSPLIT_CPU);
  Reader reader;
  check_failure(cellsplit_reader_init(reader.out(), context, "no/such/file", nullptr), CELLSPLIT_IO_ERROR,
                {"no/such/file"});
  check_failure(cellsplit_reader_init(reader.out(), context, nullptr, nullptr), CELLSPLIT_INVALID_ARGUMENT);
  const auto conflicting = sized<cellsplit_read_options>({.multi = 1, .simple = 1});
  check_failure(cellsplit_reader_init(reader.out(), context, "-", &conflicting), CELLSPLIT_INVALID_ARGUMENT,
                {"--simple"});

  reader = open_text(context, "DQc\nDQ\nDQc\n");
  auto record = sized<cellsplit_record>();
  const char* name = nullptr;
  check_failure(cellsplit_reader_vertex_name(reader, 0, &name), CELLSPLIT_INVALID_ARGUMENT,
                {"no current graph"});
  ok(cellsplit_reader_next(reader, nullptr, &record));
  check_failure(cellsplit_reader_vertex_name(reader, 5, &name), CELLSPLIT_INVALID_ARGUMENT, {"vertex 5"});
  check_failure(cellsplit_reader_next(reader, nullptr, &record), CELLSPLIT_INVALID_FILE);
  CHECK(record.view == nullptr);
  check_failure(cellsplit_reader_next(reader, nullptr, &record), CELLSPLIT_INVALID_ARGUMENT,
                {"already failed"});

  const auto cancel = sized<cellsplit_watch>({.progress = [](void*, const char*, double) { return 1; }});
  check_failure(cellsplit_reader_next(open_text(context, "1 2\n"), &cancel, &record), CELLSPLIT_CANCELLED);
}
