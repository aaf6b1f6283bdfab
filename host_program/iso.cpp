#include "graph_input.hpp"
#include "subcommands.hpp"

namespace cellsplit::command {
namespace {

constexpr int kNotIsomorphicStatus = 1;

struct IsoOptions {
  std::string first;
  std::string second = "-";
  std::string second_colors;
  std::string output;
  InputOptions input;
};

GraphInput read_only_graph(Session& session, const std::string& path, const InputOptions& options) {
  GraphInput input(session, path, options);
  input.first();
  if (input.has_more()) {
    throw Failure((path == "-" ? "standard input" : path) +
                  " holds several graphs, but iso compares two; uniq finds the classes among many");
  }
  for_each_line(input.record().notes,
                [&](std::string_view line) { session.note(path + ": " + std::string(line)); });
  return input;
}

int run(Session& session, const IsoOptions& options) {
  InputOptions second_input = options.input;
  if (!options.second_colors.empty()) second_input.colors = options.second_colors;
  int from_standard_input = 0;
  for (const std::string& used : {options.first, options.second, options.input.colors, second_input.colors}) {
    require_distinct(options.output, used);
    from_standard_input += used == "-" ? 1 : 0;
  }
  if (from_standard_input > 1) throw Failure("standard input can be read only once");
  if (options.output == "-" && session.options().json)
    throw Failure("only one of -o and --json can use standard output");
  std::optional<Output> table;
  if (!options.output.empty()) table.emplace(options.output);

  GraphInput first = read_only_graph(session, options.first, options.input);
  GraphInput second = read_only_graph(session, options.second, second_input);
  int isomorphic = 0;
  std::vector<int> mapping(first.view().vertices);
  const Timing timing = session.timed([&] {
    const Graph from(cellsplit_graph_init, session.context(), &first.view());
    const Graph to(cellsplit_graph_init, session.context(), &second.view());
    check(cellsplit_isomorphism(from, to, session.watch(), &isomorphic, mapping.data()));
  });

  if (table && isomorphic != 0) {
    *table << "first,second\n";
    for (int v = 0; v < first.view().vertices; ++v)
      *table << Csv{first.name(v)} << ',' << Csv{second.name(mapping[v])} << '\n';
    table->commit();
  }
  if (session.options().json) {
    session.print(Json::object()
                      .set("isomorphic", isomorphic != 0)
                      .set("first", first.describe())
                      .set("second", second.describe()),
                  timing);
  } else if (options.output != "-") {
    session.out() << (isomorphic != 0 ? "isomorphic\n" : "not isomorphic\n");
  } else if (isomorphic == 0) {
    session.note("not isomorphic");
  }
  return isomorphic != 0 ? 0 : kNotIsomorphicStatus;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<IsoOptions>();
  args.option("A", "", options->first, "A file with one graph").required();
  args.option("B", "", options->second, "Another; standard input by default");
  args.option("-o,--output", "FILE", options->output, "Write the mapping as a first,second table");
  args.option("--second-colors", "FILE", options->second_colors,
              "The colors of B, if they are not those of --colors");
  options->input.declare(args);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand iso_subcommand() {
  return {"iso", "Test whether two graphs are isomorphic",
          "  cellsplit iso old.csv new.csv -o mapping.csv\n"
          "  cellsplit iso a.edges b.edges --colors a.csv --second-colors b.csv",
          declare};
}

}  // namespace cellsplit::command
