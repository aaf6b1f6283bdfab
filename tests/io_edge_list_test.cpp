// Edge lists and color tables, as scripts and spreadsheets write them.
#include <set>

#include "io_testing.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

std::string picture(std::string_view text, const cellsplit_read_options& options = {}) {
  return read_one(text, options).picture();
}

bool is_noted(std::string_view text, const std::string& words, const cellsplit_read_options& options = {}) {
  return read_one(text, options).notes.find(words) != std::string::npos;
}

void check_refused(std::string_view text, const std::vector<std::string>& words,
                   const cellsplit_read_options& options = {}) {
  CAPTURE(text);
  check_failure(status_of_reading(text, options), CELLSPLIT_INVALID_FILE, words);
}

uint64_t label_of(const std::string& weight) {
  return read_one("1 2 " + weight + "\n", {.edge_labels = 1}).graph.arcs().at(0).label;
}

using NamedArcs = std::multiset<std::tuple<std::string, std::string, uint64_t>>;

// Names are dense or far apart, and all numbers or partly text, as the seed decides.
std::string draw_edge_list(uint64_t seed, const cellsplit_read_options& options, NamedArcs& arcs) {
  Random random(seed);
  const int spread = seed % 3 == 0 ? 1'000'003 : 1;
  const int vertices = 1 + random.below(seed < 40 ? 100 : 2000);
  const auto draw = [&] {
    const int v = random.below(1 + random.below(vertices));
    return (seed % 5 == 0 && v % 2 == 0 ? "v" : "") + std::to_string(v * spread);
  };
  std::string text;
  for (int line = 1 + random.below(3000); line > 0; --line) {
    const std::string from = draw();
    const std::string to = draw();
    const int weight = random.below(3);
    text.append(from).append(" ").append(to).append(" ").append(std::to_string(weight)).append("\n");
    const uint64_t label = options.edge_labels != 0 ? weight : 0;
    if (options.multi == 0 && arcs.contains({from, to, label})) continue;
    arcs.emplace(from, to, label);
    if (options.direction == CELLSPLIT_UNDIRECTED && from != to) arcs.emplace(to, from, label);
  }
  return text;
}

}  // namespace

TEST_CASE("only the names that occur are vertices, and names are text", "[io]") {
  CHECK(picture("30 7\n7 2000000000\n") == "7-30 7-2000000000");
  CHECK(picture("5 18446744073709551617\n5 -1\n") == "5-18446744073709551617 5--1");
  CHECK(picture("7 007\n") == "7-007");
  CHECK(is_noted("1,2.0\n2,3.0\n", "\"2.0\" and \"2\" are different"));
  CHECK(is_noted("1 2\n2 3\n3 4x\n", "\"4x\" is not"));
  CHECK(picture("Zoë,東京\n東京,Лала\n") == "Zoë-東京 東京-Лала");
  CHECK(picture("c d\nd p\np e\n") == "c-d d-p p-e");
  CHECK(picture("# nothing\n").empty());
}

TEST_CASE("separators and quotes", "[io]") {
  for (const char* text :
       {"1 2\n2 3\n", "1\t2\n2 3\n", " 1   2\n\t2\t\t3\n", "1,2\n2 , 3,\n,,\n", "1;2\n2;3\n", "1|2\n2|3\n",
        "\"1\",\"2\"\n2,\"3\"\n", "1 2\t0.5\n2 3\t1\n", "1 2 0,5\n2 3 1,5\n", "1;2;0,5\n2;3;1,5\n",
        "1 2 {'a': 1, 'b': 2}\n2 3 {}\n", "1 2 # why, not\n2 3\n"}) {
    CAPTURE(text);
    CHECK(picture(text) == "1-2 2-3");
  }
  CHECK(picture("New York\tRome, GA\nRome, GA\tOslo\n") == "New York-Rome, GA Rome, GA-Oslo");
  CHECK(picture("\"a,\"\"b\"\"\",c\nc,\"#d\"\n") == "a,\"b\"-c c-#d");
  CHECK(picture("\"a b\" c\nc d\n") == "a b-c c-d");
  CHECK(picture("1 2\n2 3\n3 x\n") == "1-2 2-3 3-x");
}

TEST_CASE("a header never becomes an edge", "[io]") {
  for (const char* top :
       {"id_1,id_2\n", "u,v\n", "Source,Target\n", "My graph\n\nleft,right\n", "My graph,\n,\nfrom,to\n",
        "sep=,\nsrc,dst\n", "Exported:,today\nRows:,2\n\nsource,target\n"}) {
    CAPTURE(top);
    CHECK(picture(top + std::string("1,2\n2,3\n")) == "1-2 2-3");
  }
  CHECK(picture("A list of my friends\nleft right\n1 2\n2 3\n") == "1-2 2-3");
  CHECK(picture("source,target\nAnn,Bo\n") == "Ann-Bo");
  CHECK(picture("My title\nsource target\nAnn Bo\n") == "Ann-Bo");
  CHECK(picture("Friends of the club\nAnn Bo\nBo Cy\n") == "Ann-Bo Bo-Cy");
  CHECK(picture("Friends\nFrom,To\nAnn,Bo\n") == "Ann-Bo");
  CHECK(picture("parent,child\nAnn,Bo\n") == "Ann-Bo");
  CHECK(picture("gene1,gene2\nabc,xyz\n") == "abc-xyz");
  CHECK(picture("giver,taker,amount\nAnn,Bo,3\n") == "Ann-Bo");
  CHECK(picture("source,target\n").empty());
}

TEST_CASE("a first edge never becomes a header", "[io]") {
  CHECK(picture("Ann,Bo\nCy,Bo\n") == "Ann-Bo Bo-Cy");
  CHECK(picture("Ann,Bo\n") == "Ann-Bo");
  CHECK(picture("n1 g\ng n2\n") == "n1-g g-n2");
  CHECK(picture("a b x\n\nb c\n") == "a-b b-c");
  CHECK(picture("go from\nfrom to\nto be\n") == "go-from from-to to-be");
  CHECK(picture("Ann,Bo,1\nCy,Di,2\n") == "Ann-Bo Cy-Di");
  CHECK(picture("node1,node2\nnode2,node3\n") == "node1-node2 node2-node3");
  CHECK(picture("root,1\n1,2\n") == "1-2 1-root");
}

TEST_CASE("a first row in doubt needs an option", "[io]") {
  for (const char* text : {"Ann,Bo\nCy,Di\n", "from to\nto be\n", "parent,child\nAnn,child\n",
                           "4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", "3 3 3\n1 2 1\n2 3 1\n3 1 1\n"}) {
    check_refused(text, {"input:1:", "--header", "--no-header"});
    CHECK(read_one(text, {.header = CELLSPLIT_HEADER_ABSENT}).edges ==
          read_one(text, {.header = CELLSPLIT_HEADER_PRESENT}).edges + 1);
  }
  check_refused("a,b\n1,2\na,b\n2,3\n", {"--header"});
}

TEST_CASE("joined tables repeat their header", "[io]") {
  const std::string text = "a,b\n1,2\na,b\n2,3\n";
  CHECK(picture(text, {.header = CELLSPLIT_HEADER_PRESENT}) == "1-2 2-3");
  CHECK(is_noted(text, "1 repeat of the header", {.header = CELLSPLIT_HEADER_PRESENT}));
  CHECK(picture("2 1\n2 1\n", {.header = CELLSPLIT_HEADER_PRESENT}) == "1-2");
}

TEST_CASE("other ways to write a graph are not taken for edge lists", "[io]") {
  for (const char* text : {"0 1 0\n1 0 1\n0 1 0\n", "0,2.5,3\n2.5,0,4\n3,4,0\n",
                           ",A,B,C\nA,0,1,0\nB,1,,1\nC,0,1,\n", "A B C\nA 0 1 0\nB 1 0 1\nC 0 1 0\n"}) {
    check_refused(text, {"input:1:", "adjacency matrix", "--columns"});
  }
  std::string row = "1";
  for (int column = 1; column < 400; ++column) row += ",0";
  std::string wide;
  for (int line = 0; line < 400; ++line) wide += row + "\n";
  check_refused(wide, {"adjacency matrix"});
  check_refused("1: 2 3\n2: 1\n3: 1\n", {"lists of neighbors"});
  const std::string from_r = "\"V1\" \"V2\"\n\"1\" 7 8\n\"2\" 8 9\n";
  check_refused(from_r, {"--columns 2,3"});
  CHECK(picture(from_r, {.columns = "2,3"}) == "7-8 8-9");
  check_refused("(1, 2)\n(2, 3)\n", {"brackets"});
  for (const char* text : {"a -> b\nb -> c\n", "a\tpp\tb\nb\tpd\tc\n"}) {
    check_refused(text, {"--columns 1,3"});
    CHECK(picture(text, {.columns = "1,3"}) == "a-b b-c");
  }
  CHECK(picture("0 1 0\n1 0 1\n0 1 0\n", {.columns = "1,2"}) == "0-1");
  CHECK(picture("0 1 1\n1 2 1\n2 0 1\n") == "0-1 0-2 1-2");
  CHECK(picture("(a),(b)\n") == "(a)-(b)");
}

TEST_CASE("a row wider than the first is not cut to fit", "[io]") {
  check_refused("source,target\nLee, Bo,Ann\n", {"input:2:", "3 fields"});
  check_refused("Boston Chicago\nNew York Boston\n", {"input:2:", "3 fields"});
  check_refused("1 2\n2 3\n3 4\n4 55 6\n6 7\n", {"input:4:", "3 fields"});
  CHECK(picture("1 2\n2 3 0.5\n") == "1-2 2-3");
}

TEST_CASE("a header or an option picks the columns", "[io]") {
  const cellsplit_read_options options{.direction = CELLSPLIT_DIRECTED, .edge_labels = 1};
  CHECK(picture("weight,target,source\n5,b,a\n", options) == "a>b:5");
  CHECK(picture(",u,v,w\n0,7,8,5\n", options) == "7>8:5");
  CHECK(picture("Source,Target,Type,Id,Label,Weight\na,b,Directed,0,,5\n", options) == "a>b:5");
  CHECK(picture("n,x,y\n1,a,b\n", {.columns = "Y,x"}) == "b-a");
  CHECK(picture("9,1,2,5\n", {.edge_labels = 1, .columns = "2,3,4"}) == "1-2:5");
  CHECK(is_noted("Source,Target,Type\na,b,Directed\n", "--directed"));
  check_refused("id,user,friend\n1,Ann,Bo\n", {"input:1:", "--columns 2,3"});
  check_refused("x,y\n1,2\n", {"no column \"z\""}, {.columns = "x,z"});
}

TEST_CASE("direction, repeats, loops and weights", "[io]") {
  const std::string text = "1 2 5\n2 1 5.0\n1 2 6\n3 3 1\n";
  CHECK(picture(text) == "1-2 3-3");
  CHECK(is_noted(text, "merged 2 repeated edges"));
  CHECK(is_noted(text, "weights were not used"));
  CHECK(picture(text, {.multi = 1}) == "1-2 1-2 1-2 3-3");
  CHECK(picture(text, {.edge_labels = 1}) == "1-2:5 1-2:6 3-3:1");
  CHECK(picture(text, {.direction = CELLSPLIT_DIRECTED}) == "1>2 2>1 3>3");
  CHECK(picture("# Directed graph\n" + text, {.simple = 1}) == "1-2 3");
  CHECK(picture("# Directed graph\n2 1\n") == "2>1");
  CHECK(picture("# Undirected graph\n2 1\n") == "1-2");
  CHECK(picture("% asym unweighted\n% 1 2 2\n2 1\n") == "2>1");
  CHECK(picture("% sym unweighted\n2 1 1 999\n1 3\n") == "1-2 1-3");
  CHECK(picture("% bip unweighted\n1 1\n5 1\n1 2\n") == "L1-R1 L1-R2 L5-R1");
}

TEST_CASE("labels are values", "[io]") {
  for (const char* one : {"1", "1.0", "+01", "10e-1", ".1E1"}) CHECK(label_of(one) == 1);
  CHECK(label_of("-0.0") == 0);
  CHECK(label_of("18446744073709551615.0") == UINT64_MAX);
  CHECK(label_of("-.50") == label_of("-5e-1"));
  std::set<uint64_t> labels;
  const std::vector<std::string> distinct = {"0",
                                             "1",
                                             "-1",
                                             "18446744073709551615",
                                             "18446744073709551616",
                                             "0.1",
                                             "-0.1",
                                             "0.10000000000000000001",
                                             "1e400",
                                             "a",
                                             "A"};
  for (const std::string& weight : distinct) labels.insert(label_of(weight));
  CHECK(labels.size() == distinct.size());
  check_refused("1;2;1,200\n", {"\"1,200\"", "1234.5"}, {.edge_labels = 1});
}

TEST_CASE("damaged edge lists are refused", "[io]") {
  check_refused("1 2\n3\n", {"input:2:", "two vertices"});
  check_refused("a,b\nb,c\n,c\n", {"input:3:", "field 1"});
  check_refused("1 2\n2 3 4 5\n", {"input:2:", "4 fields"});
  check_refused("1,2\n2,3\n\"3,4\n", {"input:3:", "quote"});
  check_refused("# Nodes: 3 Edges: 2\n1 2\n", {"promises 2 edges"});
  check_refused("# Nodes: 3 Edges: 2\n1 2\n2 x\n", {"input:3:", "\"x\""});
  check_refused("% sym unweighted\n% 2 3 3\n1 2\n", {"promises 2 edges"});
  check_refused("a,#b\n#b,a\n", {"\"#b\"", "quotes"});
  CHECK(is_noted("1,2\n#N/A,3\n", "skipped 1 row"));
}

TEST_CASE("a color table", "[io]") {
  const ScratchFolder folder;
  const std::string path = folder / "colors.csv";
  const cellsplit_read_options options{.colors_path = path.c_str()};
  const auto colors = [&](const std::string& table) {
    folder.write("colors.csv", table);
    return read_one("a b\nb =c\n", options).graph.colors;
  };
  CHECK(colors("vertex,color\nb,7\n\"'=c\",2.0\na,9223372036854775808\n") ==
        std::vector<uint64_t>{uint64_t{1} << 63, 7, 2});
  CHECK(colors("\xef\xbb\xbf"
               "b;7\r\n") == std::vector<uint64_t>{0, 7, 0});
  CHECK(is_noted("a b\nb c\n", "2 vertices are not in", options));
  CHECK(colors("Age,Colour,Name\n30,5,b\n") == std::vector<uint64_t>{0, 5, 0});
  const std::vector<uint64_t> named = colors("a red\nb blue\n=c red\n");
  CHECK((named[0] == named[2] && named[0] != named[1]));
  for (const auto& [table, cause] :
       {std::pair("a,1\nz,2\n", "no vertex \"z\""), std::pair("a,1\na,2\n", "another color"),
        std::pair("a,1\nb,\n", "no color"), std::pair("a red\nb dark red\n", "3 fields"),
        std::pair("vertex,color\n\n", "no row")}) {
    folder.write("colors.csv", table);
    check_refused("a b\n", {"colors.csv:2:", cause}, options);
  }
}

TEST_CASE("random edge lists give the graph of a plain multiset, in any chunks", "[io]") {
  on_every_backend([](const Backend& backend) {
    const Context context = backend.context();
    for (uint64_t seed = 0; seed < 48; ++seed) {
      CAPTURE(seed);
      const cellsplit_read_options options{
          .format = CELLSPLIT_FORMAT_EDGE_LIST,
          .direction = seed % 2 == 0 ? CELLSPLIT_DIRECTED : CELLSPLIT_UNDIRECTED,
          .multi = static_cast<int>(seed / 2 % 2),
          .edge_labels = static_cast<int>(seed / 4 % 2),
          .header = CELLSPLIT_HEADER_ABSENT};
      NamedArcs expected;
      const std::string text = draw_edge_list(seed, options, expected);
      const ReadGraph read = read_all(open_text(context, text, options)).at(0);
      NamedArcs found;
      for (const auto& [from, to, label] : read.graph.arcs())
        found.emplace(read.names[from], read.names[to], label);
      CHECK((found == expected));
      CHECK(std::set(read.names.begin(), read.names.end()).size() == read.names.size());
      for (int v = 0; v < read.graph.vertices; ++v) REQUIRE(std::ranges::is_sorted(read.graph.row(v)));
    }
  });
}

TEST_CASE("a large file on several threads reports its first bad line", "[io]") {
  constexpr int kLines = 400'000;
  const ScratchFolder folder;
  std::string text;
  for (int i = 0; i < kLines; ++i) text += std::to_string(i + 1) + " " + std::to_string(i) + "\r\n";
  const Context context = make_context(CELLSPLIT_CPU, 4);
  const ReadGraph path = read_all(open_path(context, folder.write("path.txt", text))).at(0);
  std::vector<Edge> edges(kLines);
  for (int i = 0; i < kLines; ++i) edges[i] = {i, i + 1};
  CHECK(same_graph(path.graph, from_edges(kLines + 1, edges)));

  std::vector<ReadGraph> graphs;
  const std::string bad = text + "5\n" + text.substr(0, text.size() / 4) + "\n6\n";
  check_failure(read_graphs(open_path(context, folder.write("bad.txt", bad)), graphs), CELLSPLIT_INVALID_FILE,
                {"bad.txt:400001:"});
  CHECK(graphs.empty());
}
