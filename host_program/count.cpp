#include <algorithm>
#include <vector>

#include "graph_input.hpp"
#include "subcommands.hpp"

namespace cellsplit::command {
namespace {

struct CountOptions {
  std::string path = "-";
  std::vector<std::string> cells;
  InputOptions input;
};

// Splits a list like a row of CSV.
void add_names(std::string_view list, std::vector<std::string>& names) {
  names.emplace_back();
  bool quoted = false;
  char previous = ',';
  for (const char c : list) {
    if (c == '"') {
      if (!quoted && previous == '"') names.back() += c;
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      names.emplace_back();
    } else if (c != ' ' || !names.back().empty()) {
      names.back() += c;
    }
    previous = c;
  }
}

// The cell is a set, so a vertex that is named twice counts once.
std::vector<int> find_cell(const GraphInput& input, const std::vector<std::string>& names) {
  std::vector<int> cell;
  cell.reserve(names.size());
  for (const std::string& name : names) cell.push_back(input.vertex_named(name));
  std::ranges::sort(cell);
  cell.erase(std::unique(cell.begin(), cell.end()), cell.end());
  return cell;
}

int run(Session& session, const CountOptions& options) {
  std::vector<std::string> names;
  for (const std::string& list : options.cells) add_names(list, names);
  GraphInput input(session, options.path, options.input);
  input.first();
  const bool json = session.options().json;
  const bool numbered = !json && input.has_more();
  std::vector<int> counts;
  do {
    session.note(input.record().notes);
    const std::vector<int> cell = find_cell(input, names);
    counts.resize(input.view().vertices);
    const Timing timing = session.timed([&] {
      const Graph graph(cellsplit_graph_init, session.context(), &input.view());
      check(cellsplit_count_neighbors(graph, cell.data(), 0, static_cast<int>(cell.size()), counts.data()));
    });
    Output& out = session.out();
    if (!json && input.number() == 1) out << (numbered ? "graph," : "") << "vertex,count\n";
    Json found = Json::object();
    for (int v = 0; v < input.view().vertices; ++v) {
      if (counts[v] == 0) continue;
      if (numbered) out << input.number() << ',';
      if (json) {
        found.set(input.name(v), counts[v]);
      } else {
        out << Csv{input.name(v)} << ',' << counts[v] << '\n';
      }
    }
    if (json) session.print(input.describe().set("counts", found), timing);
    session.end_result();
  } while (input.next());
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<CountOptions>();
  args.option("FILE", "", options->path, "A graph file; standard input by default");
  args.option("--cell", "V,V,...", options->cells, "The cell's vertices, by their names in the file")
      .required();
  options->input.declare(args);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand count_subcommand() {
  return {"count", "Count how often the vertices of a cell list each vertex as a neighbor",
          "  cellsplit count graph.dimacs --cell 1,2,3\n"
          "  cellsplit count people.csv --cell 'Ann,\"Lee, Bo\"' --json",
          declare};
}

}  // namespace cellsplit::command
