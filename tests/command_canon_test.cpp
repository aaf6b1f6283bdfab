// The canon, uniq, iso and aut subcommands, and the streams that they share.
#include <csignal>
#include <set>

#include "command_testing.hpp"
#include "support/canonical.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

std::string output_of(const ScratchFolder& folder, const std::string& script) {
  const Run run = run_in(folder, "set -o pipefail; " + script);
  CAPTURE(script, run.err);
  CHECK(run.status == 0);
  return run.out;
}

bool holds(const std::string& text, const std::string& part) { return text.find(part) != std::string::npos; }

// Lines of all three kinds, with many repeats of each class, and what canon and uniq should make of them.
struct Stream {
  std::string text, forms, firsts;

  explicit Stream(int graphs) {
    const Context context = make_context(CELLSPLIT_CPU, 1);
    const Canon canon = make_canon(context);
    Random random(1);
    std::set<std::string> hashes;
    for (int i = 0; i < graphs; ++i) {
      const cellsplit_format format = CELLSPLIT_FORMAT_GRAPH6 + (i % 7 < 5 ? 0 : i % 7 - 4);
      const bool is_sparse = format == CELLSPLIT_FORMAT_SPARSE6;
      const Features features = {
          .directed = format == CELLSPLIT_FORMAT_DIGRAPH6, .loops = is_sparse, .parallel = is_sparse};
      const int vertices = i % 100 == 0 ? 70 : 2 + random.below(8);
      const TestGraph graph = mixed_graph(vertices, random.below(2 * vertices), features, i);
      const Form form = form_of(canon, graph.view());
      const std::string line = written(graph, format);
      text += (i % 1000 == 0 ? ">A a log line\n\n>>graph6<<" : "") + line;
      forms += written(form.graph, format);
      if (hashes.insert(form.hash).second) firsts += line;
    }
  }
};

}  // namespace

TEST_CASE("canon and uniq keep the input's order and format on any number of threads", "[command][canon]") {
  const ScratchFolder folder;
  const Stream stream(20'000);
  folder.write("in", stream.text);
  for (const std::string threads : {"1", "2", "8"}) {
    CAPTURE(threads);
    CHECK((output_of(folder, "cellsplit canon in --threads " + threads) == stream.forms));
    CHECK((output_of(folder, "gzip -1 <in | cellsplit uniq --threads " + threads) == stream.firsts));
  }
  CHECK(output_of(folder, "cellsplit canon </dev/null; cellsplit uniq </dev/null").empty());
  CHECK(holds(output_of(folder, "cellsplit canon in --json | tail -1"), "\"graph\":20000,\"hash\":\""));
  output_of(folder, "head -500 in >few");
  CHECK(output_of(folder, "cellsplit aut few --generators --threads 1") ==
        output_of(folder, "cellsplit aut few --generators"));
  if (gpu_or_skip())
    CHECK(output_of(folder, "cellsplit canon few --backend cuda") ==
          output_of(folder, "cellsplit canon few"));
}

TEST_CASE("streams agree with nauty's tools", "[command][canon]") {
  const ScratchFolder folder;
  if (run_in(folder, "command -v nauty-geng").status != 0) return skip("nauty-geng is not installed");
  CHECK(output_of(folder, "nauty-geng -q 9 | nauty-ranlabg -q -m2 | cellsplit uniq | wc -l") == "274668\n");
  output_of(folder,
            "nauty-geng -q 7 >all; cellsplit canon all | nauty-labelg -q | cmp - <(nauty-labelg -q all)");
  output_of(folder,
            "nauty-copyg -q -i all >steps; grep -q '^;' steps; cellsplit canon steps | cmp - <(nauty-copyg "
            "-q -s all | cellsplit canon)");
}

TEST_CASE("an incremental line builds on the graph before it, wherever that was read", "[command][canon]") {
  const ScratchFolder folder;
  const auto line = [](const std::vector<Edge>& edges) {
    return written(from_edges(5, edges), CELLSPLIT_FORMAT_SPARSE6);
  };
  std::string steps;
  std::string whole;
  for (int i = 0; i < 300; ++i) {
    const std::string before = line({{0, 1 + i % 4}}) + line({{0, 1}, {2, 2 + i % 3}});
    steps += before + ">Z\n;" + line({{0, 1}, {1, 2}}).substr(2);
    whole += before + line({{1, 2}, {2, 2 + i % 3}});
  }
  folder.write("steps", steps);
  folder.write("whole", whole);
  for (const std::string command : {"canon", "uniq", "uniq --colors <(echo 0,7)", "uniq --directed"})
    CHECK(output_of(folder, "cellsplit " + command + " steps") ==
          output_of(folder, "cellsplit " + command + " whole"));
}

TEST_CASE("a bad line is named, after the results for all lines before it", "[command][canon]") {
  const ScratchFolder folder;
  const Stream stream(5000);
  folder.write("in", stream.text + "Dq\n" + stream.text + "D\n");
  const std::string place = "in:" + std::to_string(std::ranges::count(stream.text, '\n') + 1) + ": ";
  for (const std::string threads : {"1", "8"}) {
    const Run run = run_in(folder, "cellsplit canon in --threads " + threads);
    CHECK(run.status == 2);
    CHECK(holds(run.err, place));
    CHECK((run.out == stream.forms));
  }
  CHECK(run_in(folder, "cellsplit uniq in -o out").status == 2);
  CHECK(folder.listing() == "in");
}

TEST_CASE("a slow pipe gets each answer before it sends the next graph", "[command][canon]") {
  const ScratchFolder folder;
  for (const std::string command : {"canon --threads 1", "canon --threads 4", "uniq"}) {
    const std::string script = "rm -f to from; mkfifo to from; cellsplit " + command + R"( <to >from &
        exec 3>to 4<from
        for graph in A_ Bw C~; do echo $graph >&3; read -t 30 -r form <&4 || exit 9; echo $form; done
        echo Dq >&3; read -t 30 <&4; test $? = 1 || exit 9; wait $!)";
    const Run run = run_in(folder, script);
    CHECK(run.status == 2);
    CHECK(run.out == "A_\nBw\nC~\n");
  }
}

TEST_CASE("canon writes a format that holds the graph", "[command][canon]") {
  const ScratchFolder folder;
  const Context context = make_context(CELLSPLIT_CPU, 1);
  const Canon canon = make_canon(context);
  std::string several;
  std::vector<std::string> hashes;
  for (const Features& features : every_feature_set()) {
    const TestGraph graph = mixed_graph(9, 14, features, hashes.size());
    several += written(graph, CELLSPLIT_FORMAT_DIMACS);
    hashes.push_back(form_of(canon, graph.view()).hash);
    folder.write("one", written(graph, CELLSPLIT_FORMAT_DIMACS));
    CHECK(same_graph(read_one(output_of(folder, "cellsplit canon one")).graph,
                     form_of(canon, graph.view()).graph));
  }
  folder.write("several", several);
  for (const std::string script : {"cellsplit canon several", "cat several several | cellsplit uniq"}) {
    const std::string text = output_of(folder, script);
    std::vector<std::string> found;
    for (const ReadGraph& read : read_all(open_text(context, text)))
      found.push_back(form_of(canon, read.graph.view()).hash);
    CHECK(found == hashes);
  }
  CHECK(output_of(folder, "echo Bw | cellsplit canon -o k3.s6; head -c 1 k3.s6") == ":");
  CHECK(output_of(folder, "echo Bw | cellsplit canon --directed | head -c 1") == "&");
  CHECK(holds(run_in(folder, "echo a a | cellsplit canon --to graph6").err, "loops"));
  CHECK(holds(run_in(folder, "cellsplit canon one -o one").err, "overwrite"));
}

TEST_CASE("canon's labeling uses the file's names", "[command][canon]") {
  const ScratchFolder folder;
  folder.write("g.edges", "a b\nb c\nc d\nd e\nb f\nf c\n");
  output_of(folder,
            "cellsplit canon g.edges -o form.g6 --labeling positions.csv; cellsplit iso g.edges form.g6 -o "
            "map.csv");
  CHECK(output_of(folder, "tail -n +2 positions.csv | sort") ==
        output_of(folder, "tail -n +2 map.csv | sort"));
}

TEST_CASE("uniq takes an arc each way as an edge", "[command][canon]") {
  CHECK(output_of(ScratchFolder(), "printf '%s\\n' '&AW' A_ :An '&AO' '&AG' | cellsplit uniq") ==
        "&AW\n&AO\n");
}

TEST_CASE("iso gives a verdict, a status and a mapping by name", "[command][canon]") {
  const ScratchFolder folder;
  folder.write("a", "ann bo\nbo cy\n");
  folder.write("b.csv", "from,to\n\"y, jr\",z\nx,\"y, jr\"\n");
  folder.write("triangle", "Bw\n");
  CHECK(output_of(folder, "cellsplit iso a b.csv") == "isomorphic\n");
  CHECK(output_of(folder, "cellsplit iso a b.csv --directed -o -") ==
        "first,second\nann,x\nbo,\"y, jr\"\ncy,z\n");
  CHECK(holds(output_of(folder, "cellsplit iso a - --json <b.csv"), "\"isomorphic\":true"));
  folder.write("a.colors", "ann,1\nbo,0\ncy,0\n");
  folder.write("b.colors", "z,1\n");
  CHECK(holds(output_of(folder, "cellsplit iso a b.csv --colors a.colors --second-colors b.colors -o -"),
              "ann,z\n"));

  const Run different = run_in(folder, "cellsplit iso a triangle -o map --json");
  CHECK(different.status == 1);
  CHECK(holds(different.out, "\"isomorphic\":false"));
  CHECK(!std::filesystem::exists(folder / "map"));
  for (const std::string script :
       {"cellsplit iso a missing", "cellsplit iso - -", "cat triangle triangle | cellsplit iso a"})
    CHECK(run_in(folder, script).status == 2);
}

TEST_CASE("aut gives the order, orbits and generators by name", "[command][canon]") {
  const ScratchFolder folder;
  folder.write("path.csv", "from,to\nann,bo\nbo,cy (2)\n");
  CHECK(output_of(folder, "cellsplit aut path.csv --generators") ==
        "vertices    3\norder       2\norbits      2\norbit       ann \"cy (2)\"\ngenerator   (ann \"cy "
        "(2)\")\n");
  CHECK(output_of(folder, "cellsplit aut path.csv -o -") == "vertex,orbit\nann,ann\nbo,bo\ncy (2),ann\n");
  CHECK(holds(output_of(folder, "cellsplit aut path.csv --generators --json"),
              R"json("orbits":2,"generators":[[["ann","cy (2)"]]])json"));
  CHECK(output_of(folder, "printf '%s\\n' @ A_ @ | cellsplit aut -o -") ==
        "graph,vertex,orbit\n1,0,0\n2,0,0\n2,1,0\n3,0,0\n");
  folder.write("star", written(family("star", 26), CELLSPLIT_FORMAT_GRAPH6));
  CHECK(holds(output_of(folder, "cellsplit aut star --json"), "\"order\":\"15511210043330985984000000\""));
}

TEST_CASE("a time limit and Ctrl-C stop a stream", "[command][canon]") {
  const ScratchFolder folder;
  folder.write("g", written(family("cubic", 20'000), CELLSPLIT_FORMAT_SPARSE6));
  for (const std::string command : {"canon", "uniq", "aut"}) {
    CAPTURE(command);
    CHECK(run_in(folder, "yes Bw | cellsplit " + command + " --time-limit 0.1 -o out >/dev/null").status ==
          3);
    CHECK(run_in(folder, "while cat g; do :; done | cellsplit " + command + " --time-limit 0.1 >/dev/null")
              .status == 3);
  }
  CHECK(run_in(folder, "cellsplit iso g g --time-limit 1e-9").status == 3);
  CHECK(run_in(folder, "yes Bw | timeout --preserve-status -s INT 0.3 cellsplit uniq -o out").status ==
        128 + SIGINT);
  CHECK(folder.listing() == "g");
}
