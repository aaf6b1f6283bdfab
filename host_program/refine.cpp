#include <bit>
#include <map>
#include <optional>
#include <vector>

#include "graph_input.hpp"
#include "subcommands.hpp"

namespace cellsplit::command {
namespace {

struct RefineOptions {
  std::string path = "-";
  std::string output;
  std::string quotient;
  int rounds = -1;
  InputOptions input;
};

struct Refinement {
  Graph graph;
  std::vector<int> lab, ptn;  // only for a quotient
  std::vector<int> cells;
  cellsplit_refine_stats stats = sized<cellsplit_refine_stats>();
  Timing timing;
};

Refinement refine(Session& session, const cellsplit_graph_view& view, const RefineOptions& given) {
  Refinement result;
  result.cells.resize(view.vertices);
  if (!given.quotient.empty()) result.lab = result.ptn = result.cells;
  result.timing = session.timed([&] {
    result.graph = Graph(cellsplit_graph_init, session.context(), &view);
    const auto options = sized<cellsplit_refine_options>({.from_colors = 1,
                                                          .cells = result.cells.data(),
                                                          .limit_rounds = given.rounds >= 0 ? 1 : 0,
                                                          .max_rounds = std::max(given.rounds, 0),
                                                          .want_hash = 1,
                                                          .watch = session.watch()});
    check(cellsplit_refine(result.graph, result.lab.data(), result.ptn.data(), &options, &result.stats));
  });
  return result;
}

// How many cells there are of each size.
std::map<int, int> size_distribution(const Refinement& result) {
  std::vector<int> sizes(result.stats.cells);
  for (const int cell : result.cells) ++sizes[cell];
  std::map<int, int> distribution;
  for (const int size : sizes) ++distribution[size];
  return distribution;
}

// Sizes above 4 are grouped by powers of two.
void print_distribution(Output& out, const std::map<int, int>& distribution) {
  const char* heading = "cell sizes  ";
  for (auto next = distribution.begin(); next != distribution.end(); heading = "            ") {
    const int smallest = next->first;
    const int64_t bound = smallest <= 4 ? smallest : std::bit_ceil(static_cast<unsigned>(smallest));
    int largest = smallest;
    int cells = 0;
    for (; next != distribution.end() && next->first <= bound; ++next) {
      largest = next->first;
      cells += next->second;
    }
    out << heading << cells << " of size " << smallest;
    if (largest > smallest) out << " to " << largest;
    out << '\n';
  }
}

void print_summary(Output& out, const GraphInput& input, const Refinement& result) {
  const cellsplit_record& record = input.record();
  if (input.number() > 1) out << "\ngraph       " << input.number() << '\n';
  out << "format      " << name_of_format(record.format) << '\n';
  out << "vertices    " << input.view().vertices << (input.view().colors != nullptr ? ", colored\n" : "\n");
  out << "edges       " << record.edges << (input.view().directed != 0 ? ", directed" : ", undirected");
  out << (input.view().labels != nullptr ? ", labeled" : "");
  if (record.loops > 0) out << ", with " << record.loops << (record.loops == 1 ? " loop" : " loops");
  out << '\n';
  for_each_line(record.notes, [&](std::string_view line) { out << "note        " << line << '\n'; });
  out << "cells       " << result.stats.cells << '\n';
  print_distribution(out, size_distribution(result));
  out << "rounds      " << result.stats.rounds << '\n';
  out << "hash        " << text_of(result.stats.hash) << '\n';
  out << "ran on      " << result.timing.text() << '\n';
}

Json to_json(const GraphInput& input, const Refinement& result) {
  Json sizes = Json::object();
  for (const auto& [size, cells] : size_distribution(result)) sizes.set(std::to_string(size), cells);
  return input.describe()
      .set("cells", result.stats.cells)
      .set("cell_sizes", sizes)
      .set("rounds", result.stats.rounds)
      .set("hash", text_of(result.stats.hash));
}

// `prefix` begins each row.
void write_cells(Output& out, const std::string& prefix, GraphInput& input, const Refinement& result) {
  for (int v = 0; v < input.view().vertices; ++v)
    out << prefix << Csv{input.name(v)} << ',' << result.cells[v] << '\n';
}

void write_quotient(Output& out, const std::string& prefix, const Refinement& result) {
  const Handle<cellsplit_quotient, cellsplit_quotient_free> quotient(cellsplit_quotient_init, result.graph,
                                                                     result.lab.data(), result.ptn.data());
  auto view = sized<cellsplit_quotient_view>();
  check(cellsplit_quotient_get(quotient, &view));
  size_t next = 0;
  for (int cell = 0; cell < view.cells; ++cell) {
    const std::string start =
        prefix + std::to_string(cell) + ',' + std::to_string(view.cell_sizes[cell]) + ',';
    if (next == view.arc_count || view.arcs[next].from != cell) out << start << ",0,\n";
    for (; next < view.arc_count && view.arcs[next].from == cell; ++next) {
      out << start << view.arcs[next].to << ',' << view.arcs[next].count << ',' << view.arcs[next].label
          << '\n';
    }
  }
}

int run(Session& session, const RefineOptions& options) {
  for (const std::string& used : {options.path, options.input.colors}) {
    require_distinct(options.output, used);
    require_distinct(options.quotient, used);
  }
  require_distinct(options.output, options.quotient);
  const int printed_tables = (options.output == "-" ? 1 : 0) + (options.quotient == "-" ? 1 : 0);
  if (printed_tables + (session.options().json ? 1 : 0) > 1) {
    throw Failure("only one of -o, --quotient and --json can use standard output");
  }
  std::optional<Output> cells;
  std::optional<Output> quotient;
  if (!options.output.empty()) cells.emplace(options.output);
  if (!options.quotient.empty()) quotient.emplace(options.quotient);

  GraphInput input(session, options.path, options.input);
  input.first();
  const bool numbered = (cells || quotient) && input.has_more();
  if (cells) *cells << (numbered ? "graph," : "") << "vertex,cell\n";
  if (quotient) *quotient << (numbered ? "graph," : "") << "cell,size,neighbor_cell,count,label\n";
  do {
    const Refinement result = refine(session, input.view(), options);
    const std::string prefix = numbered ? std::to_string(input.number()) + ',' : "";
    if (cells) write_cells(*cells, prefix, input, result);
    if (quotient) write_quotient(*quotient, prefix, result);
    if (session.options().json || printed_tables > 0) {
      session.note(input.record().notes);
      if (session.options().json) session.print(to_json(input, result), result.timing);
    } else {
      print_summary(session.out(), input, result);
      session.end_result();
    }
  } while (input.next());
  if (quotient) quotient->flush();  // so that a full disk stops both files
  if (cells) cells->commit();
  if (quotient) quotient->commit();
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<RefineOptions>();
  args.option("FILE", "", options->path, "A graph file; standard input by default");
  args.option("-o,--output", "FILE", options->output, "Write a vertex,cell table");
  args.option("--rounds", "K", options->rounds, "Stop after K rounds").range(0, INT32_MAX);
  args.option("--quotient", "FILE", options->quotient, "Write the quotient graph as a table");
  options->input.declare(args);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand refine_subcommand() {
  return {"refine", "Find the coarsest equitable partition of each graph in a file",
          "  cellsplit refine roads.gr.xz\n"
          "  cellsplit refine network.csv --colors roles.csv -o cells.csv\n"
          "  geng 6 | cellsplit refine --rounds 2 --json",
          declare};
}

}  // namespace cellsplit::command
