// The cellsplit command as a user meets it: results, messages, exit statuses and signals.
#include <csignal>

#include "command_testing.hpp"
#include "testing.hpp"

using namespace cellsplit::test;

namespace {

void check_run(const Run& run, int status, const std::vector<std::string>& words) {
  CAPTURE(run.out, run.err);
  CHECK(run.status == status);
  for (const std::string& word : words) {
    CAPTURE(word);
    CHECK((status == 0 ? run.out : run.err).find(word) != std::string::npos);
  }
}

std::string path_of(int vertices) {
  std::string text;
  for (int v = 1; v < vertices; ++v) text += std::to_string(v - 1) + " " + std::to_string(v) + "\n";
  return text;
}

}  // namespace

TEST_CASE("help, version and info", "[command]") {
  const ScratchFolder folder;
  check_run(run_in(folder, "cellsplit --help"), 0, {"refine", "count", "Examples:"});
  check_run(run_in(folder, "cellsplit refine --help"), 0, {"--rounds", "--colors", "--backend", "Examples:"});
  check_run(run_in(folder, "cellsplit --version"), 0, {cellsplit_version()});
  check_run(run_in(folder, "cellsplit info"), 0, {cellsplit_version(), "cpu"});
  check_run(run_in(folder, "cellsplit info --json"), 0, {"\"devices\":[", "\"backend\":", "\"seconds\":"});
}

TEST_CASE("bad usage and bad files give status 2 and name the cause", "[command]") {
  const ScratchFolder folder;
  folder.write("g", "1 2\n");
  folder.write("bad", "p edge 2 1\ne 1 3\n");
  for (const auto& [arguments, cause] :
       std::vector<std::pair<std::string, std::string>>{{"", "subcommand"},
                                                        {"polish", "polish"},
                                                        {"refine g --nope", "--nope"},
                                                        {"refine g --rounds -1", "--rounds"},
                                                        {"refine g --threads many", "many"},
                                                        {"refine g --time-limit nan", "--time-limit"},
                                                        {"refine g --backend tpu", "auto|cpu|cuda"},
                                                        {"refine g --directed --undirected", "excludes"},
                                                        {"refine missing", "No such file"},
                                                        {"refine .", "Is a directory"},
                                                        {"refine", "empty"},
                                                        {"refine bad -o out.csv", "bad:2:"},
                                                        {"refine g -o ./g", "overwrite"},
                                                        {"refine -o g <g", "overwrite"},
                                                        {"refine g -o out.csv.gz", "compress"},
                                                        {"refine g -o - --json", "standard output"},
                                                        {"refine g >/dev/full", "No space"},
                                                        {"count g", "--cell"},
                                                        {"count g --cell 7", "no vertex \"7\""}}) {
    CAPTURE(arguments);
    const Run run = run_in(folder, "cellsplit " + arguments);
    check_run(run, 2, {"cellsplit: ", cause});
    CHECK(run.out.empty());
  }
  CHECK(folder.listing() == "bad g");
}

TEST_CASE("refine gives the same result on every back end", "[command]") {
  const ScratchFolder folder;
  folder.write("path", path_of(11) + "1 0\n");
  const std::string reference = run_in(folder, "cellsplit refine path -o - --backend cpu --threads 1").out;
  CHECK(std::ranges::count(reference, '\n') == 12);
  on_every_backend([&](const Backend& backend) {
    const std::string refine =
        std::string("cellsplit refine --backend ") + (backend.is_cuda() ? "cuda" : "cpu");
    check_run(run_in(folder, refine + " --json -o cells.csv <path"), 0,
              {R"("vertices":11,"edges":10,"directed":false)", R"("cells":6,)", R"("rounds":5,)",
               R"("hash":")", backend.is_cuda() ? R"("backend":"cuda")" : R"("backend":"cpu")"});
    CHECK(contents_of(folder / "cells.csv") == reference);
    check_run(run_in(folder, refine + " path --rounds 2 --json"), 0, {R"("cells":3,)", R"("rounds":2,)"});
    check_run(run_in(folder, refine + " path"), 0,
              {"cells       6", "1 of size 1", "5 of size 2", "merged 1 repeated edge"});
  });
}

TEST_CASE("refine writes the quotient, and numbers the graphs of a file with several", "[command]") {
  const ScratchFolder folder;
  folder.write("star", "p edge 5 3\nn 1 1\nn 5 2\ne 1 2\ne 1 3\ne 1 4\n");
  CHECK(run_in(folder, "cellsplit refine star --quotient -").out ==
        "cell,size,neighbor_cell,count,label\n0,3,1,1,0\n1,1,0,3,0\n2,1,,0,\n");
  folder.write("two.g6", "@\nA_\n>Z 2 graphs\n");
  CHECK(run_in(folder, "cellsplit refine two.g6 -o -").out == "graph,vertex,cell\n1,0,0\n2,0,0\n2,1,0\n");
  CHECK(run_in(folder, "cellsplit refine two.g6 --json | wc -l").out == "2\n");
  check_run(run_in(folder, "echo '?' | cellsplit refine --json --quotient q.csv"), 0, {R"("cells":0,)"});

  const Run cut = run_in(folder, "printf 'DQc\\nDQ\\n' | cellsplit refine --json -o cells.csv");
  check_run(cut, 2, {"standard input:2:"});
  CHECK(std::ranges::count(cut.out, '\n') == 1);
  CHECK(folder.listing() == "q.csv star two.g6");
}

TEST_CASE("count uses the file's names, and names stay text", "[command]") {
  const ScratchFolder folder;
  folder.write("g.csv",
               "source,target\n\"Lee, Bo\",=1+1\nAnn,=1+1\nAnn,\"say \"\"hi\"\"\"\nAnn,007\nAnn,Zo\xeb\n");
  const std::string count = "cellsplit count g.csv --cell 'Ann,\"Lee, Bo\",Ann'";
  CHECK(run_in(folder, count).out ==
        "vertex,count\n\"'=1+1\",2\n\"say \"\"hi\"\"\",1\n\"007\",1\nZo\xeb,1\n");
  check_run(run_in(folder, count + " --json"), 0, {R"("counts":{"=1+1":2,"say \"hi\"":1,"007":1,"Zoë":1})"});
  check_run(run_in(folder, R"(cellsplit count g.csv --cell '"say ""hi"""')"), 0, {"Ann,1"});

  // A table of cells is a table of colors that refinement cannot split further.
  check_run(
      run_in(folder,
             "cellsplit refine g.csv -o cells.csv >&2 && cellsplit refine g.csv --colors cells.csv --json"),
      0, {R"("cells":4,)", R"("rounds":0,)"});
}

TEST_CASE("a time limit, a signal, a closed pipe or a full disk leaves no file behind", "[command]") {
  const ScratchFolder folder;
  folder.write("path", path_of(50'000));
  REQUIRE(run_in(folder, "mkfifo pipe").status == 0);
  check_run(run_in(folder, "cellsplit refine --time-limit 0.05 -o out.csv <>pipe"), 3, {"time limit"});
  check_run(run_in(folder, "cellsplit refine pipe --time-limit 0.05 -o out.csv"), 3, {"time limit"});
  check_run(run_in(folder, "ulimit -f 8; cellsplit refine path -o out.csv"), 2, {"out.csv", "too large"});

  // The command opens its output before its input, so the file exists once the pipe has a reader.
  const Run interrupted =
      run_in(folder, "cellsplit refine pipe -o out.csv & exec 3>pipe; ls -A | wc -l; kill -TERM $!; wait $!");
  CHECK(interrupted.status == 128 + SIGTERM);
  CHECK(interrupted.out == "3\n");

  const Run closed = run_in(folder, "cellsplit refine path -o - --quotient out.csv | head -1");
  CHECK(closed.out == "vertex,cell\n");
  CHECK(closed.err.empty());
  CHECK(folder.listing() == "path pipe");
}
