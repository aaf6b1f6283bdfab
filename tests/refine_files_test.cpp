#include <fstream>
#include <sstream>

#include "refine_testing.hpp"
#include "support/graph_file.hpp"

using namespace cellsplit::test;

TEST_CASE("public graphs refine to the expected cells and rounds", "[refine][files]") {
  const auto table_path = public_graph_or_skip("expected.tsv");
  if (!table_path) return;
  std::vector<Context> contexts;
  contexts.push_back(make_context(CELLSPLIT_CPU));
  if (gpu_or_skip()) contexts.push_back(make_context(CELLSPLIT_CUDA));

  std::ifstream table(*table_path);
  int checked = 0;
  for (std::string line; std::getline(table, line);) {
    std::string file;
    int vertices = 0;
    size_t edges = 0;
    int cells = 0;
    int rounds = 0;
    // The header, and the files that only test the readers, have no numbers there.
    if (!(std::istringstream(line) >> file >> vertices >> edges >> cells >> rounds)) continue;
    CAPTURE(file);
    const TestGraph input = read_simple_graph(table_path->parent_path() / file);
    const Refinement serial = refined_serially(input);
    CHECK(serial.stats.cells == cells);
    CHECK(serial.stats.rounds == rounds);
    for (const Context& context : contexts) CHECK(refined_on(context, input) == serial);
    ++checked;
  }
  CHECK(checked > 0);
}
