// The public graphs, against the orbits and orders in their table.
#include <fstream>
#include <set>
#include <sstream>

#include "canon_testing.hpp"
#include "support/graph_file.hpp"

using namespace cellsplit::test;

namespace {

const std::set<std::string> kSlowFiles = {"hard/sat_cfi_mult_8000_e.dmc"};

// Such as "6.67e1354", which no double holds.
double log10_of_scientific(const std::string& text) {
  const size_t mark = text.find('e');
  return std::log10(std::stod(text.substr(0, mark))) +
         (mark == std::string::npos ? 0 : std::stod(text.substr(mark + 1)));
}

void check_table(bool slow) {
  const auto table_path = public_graph_or_skip("expected.tsv");
  if (!table_path) return;
  const Solver solver(make_context(CELLSPLIT_AUTO));
  std::ifstream table(*table_path);
  int checked = 0;
  for (std::string line; std::getline(table, line);) {
    std::string file, unused, order;
    int orbits = 0;
    // The header, and the files that only test the readers, have no numbers there.
    if (!(std::istringstream(line) >> file >> unused >> unused >> unused >> unused >> orbits >> order))
      continue;
    if (kSlowFiles.contains(file) != slow) continue;
    CAPTURE(file);
    const TestGraph graph = read_simple_graph(table_path->parent_path() / file);
    const Symmetries group = checked_group(solver, graph);
    CHECK(group.orbit_count == orbits);
    CHECK(std::abs(group.log10_order - log10_of_scientific(order)) < 1e-7);
    const Form form = solver.form(graph);
    CHECK(is_form_of(form, graph));
    CHECK(solver.form(shuffled(graph, 1)).same_class(form));
    ++checked;
  }
  CHECK(checked > 0);
}

void check_classes(const std::string& file, size_t classes) {
  const auto path = public_graph_or_skip(file);
  if (!path) return;
  CAPTURE(file);
  const Solver serial;
  const Solver threaded(make_context(CELLSPLIT_CPU, 8));
  std::set<std::string> hashes;
  for (const TestGraph& graph : read_simple_graphs(*path)) {
    const Form form = serial.form(graph);
    REQUIRE(threaded.form(shuffled(graph, hashes.size())).same_class(form));
    hashes.insert(form.hash);
  }
  CHECK(hashes.size() == classes);
}

}  // namespace

TEST_CASE("public graphs have the expected orbits and group orders", "[canon][files]") { check_table(false); }

TEST_CASE("the hardest public graphs have the expected orbits and group orders", "[.][canon-slow]") {
  check_table(true);
}

TEST_CASE("public collections hold the expected number of classes", "[canon][files]") {
  check_classes("hard/graph8c.g6", 11'117);
  check_classes("hard/sr16622.g6", 2);
  check_classes("hard/sr251256.g6", 15);
  check_classes("hard/sr351668.g6", 3854);
}
