#include "forms.hpp"
#include "subcommands.hpp"
#include "vertex_table.hpp"

namespace cellsplit::command {
namespace {

struct CanonOptions {
  std::string path = "-";
  std::string labeling;
  GraphOutputOptions output;
  InputOptions input;
};

class CanonJob final : public Job {
 public:
  CanonJob(Worker& worker, Session& session, GraphOutput& graphs, VertexTable& labeling)
      : session_(session), graphs_(graphs), labeling_(labeling), canonizer_(worker, session.options().json) {}

  void compute(GraphInput& input) override {
    const cellsplit_form& form = canonizer_.canonize(input.view());
    if (graphs_.is_wanted()) kept_graphs_.write_graph(*form.graph, graphs_.format_for(input));
    if (session_.options().json) kept_json_ << canonizer_.json_line(input);
    for (int i = 0; labeling_.is_wanted() && i < form.graph->vertices; ++i)
      labeling_.begin_row(kept_rows_, input, form.lab[i]) << i << '\n';
  }

  void deliver() override {
    labeling_.append(kept_rows_);
    (graphs_.out() << kept_graphs_.take()).flush();
    (session_.out() << kept_json_.take()).flush();
  }

 private:
  Session& session_;
  GraphOutput& graphs_;
  VertexTable& labeling_;
  Canonizer canonizer_;
  Output kept_graphs_, kept_json_, kept_rows_;
};

int run(Session& session, const CanonOptions& options) {
  for (const std::string& used : {options.path, options.input.colors}) {
    require_distinct(options.output.path, used);
    require_distinct(options.labeling, used);
  }
  require_distinct(options.output.path, options.labeling);
  GraphOutput graphs(session, options.output, session.options().json || options.labeling == "-");
  VertexTable labeling(session, options.labeling);
  GraphInput input(session, options.path, options.input);
  if (input.next()) {
    graphs.prepare(input);
    labeling.write_header(input, "vertex,position");
    run_stream(session, input,
               [&](Worker& worker) { return std::make_unique<CanonJob>(worker, session, graphs, labeling); });
  }
  graphs.commit();
  labeling.commit();
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<CanonOptions>();
  args.option("FILE", "", options->path, "A graph file; standard input by default");
  options->output.declare(args);
  args.option("--labeling", "FILE", options->labeling, "Write a vertex,position table");
  options->input.declare(args);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand canon_subcommand() {
  return {"canon", "Write the canonical form of each graph in a file",
          "  geng 8 | cellsplit canon\n"
          "  cellsplit canon network.csv -o form.dimacs --labeling positions.csv\n"
          "  cellsplit canon roads.gr.xz --json",
          declare};
}

}  // namespace cellsplit::command
