#include "forms.hpp"
#include "subcommands.hpp"
#include "text_set.hpp"

namespace cellsplit::command {
namespace {

struct UniqOptions {
  std::string path = "-";
  GraphOutputOptions output;
  InputOptions input;
};

// Whether each arc of a form has a reverse with its label. Rows ascend, so a cursor meets those in turn.
bool is_symmetric(const cellsplit_graph_view& form, std::vector<size_t>& cursors) {
  cursors.assign(form.starts, form.starts + form.vertices);
  for (int v = 0; v < form.vertices; ++v) {
    for (size_t arc = form.starts[v]; arc < form.starts[v + 1]; ++arc) {
      const int w = form.neighbors[arc];
      const size_t reverse = cursors[w]++;
      if (reverse == form.starts[w + 1] || form.neighbors[reverse] != v) return false;
      if (form.labels != nullptr && form.labels[reverse] != form.labels[arc]) return false;
    }
  }
  return true;
}

class UniqJob final : public Job {
 public:
  UniqJob(Worker& worker, Session& session, GraphOutput& graphs, TextSet& seen)
      : session_(session), graphs_(graphs), seen_(seen), canonizer_(worker, session.options().json) {}

  void compute(GraphInput& input) override {
    // The key is the whole form as text. An arc each way is the same as an edge.
    cellsplit_graph_view form = *canonizer_.canonize(input.view()).graph;
    if (form.directed != 0 && is_symmetric(form, cursors_)) form.directed = 0;
    const Extent key = keep_written(form, CELLSPLIT_FORMAT_AUTO);
    Candidate candidate{.hash = TextSet::hash(text_at(key)), .key = key};
    if (graphs_.is_wanted()) candidate.graph = keep_graph(input);
    if (session_.options().json) candidate.json = keep(canonizer_.json_line(input));
    candidates_.push_back(candidate);
  }

  void deliver() override {
    constexpr size_t kAhead = 16;
    std::string graphs;
    std::string json;
    for (size_t i = 0; i < candidates_.size(); ++i) {
      if (i + kAhead < candidates_.size()) seen_.prefetch(candidates_[i + kAhead].hash);
      const Candidate& candidate = candidates_[i];
      if (!seen_.insert(text_at(candidate.key), candidate.hash)) continue;
      graphs += text_at(candidate.graph);
      json += text_at(candidate.json);
    }
    candidates_.clear();
    kept_.clear();
    (graphs_.out() << graphs).flush();
    (session_.out() << json).flush();
  }

 private:
  struct Extent {
    size_t start = 0, size = 0;
  };
  struct Candidate {
    uint64_t hash;
    Extent key, graph, json;
  };

  Extent keep(std::string_view text) {
    kept_ += text;
    return {kept_.size() - text.size(), text.size()};
  }

  [[nodiscard]] std::string_view text_at(Extent extent) const { return {&kept_[extent.start], extent.size}; }

  Extent keep_written(const cellsplit_graph_view& view, cellsplit_format format) {
    scratch_.write_graph(view, format);
    return keep(scratch_.take());
  }

  Extent keep_graph(const GraphInput& input) {
    const cellsplit_record& record = input.record();
    const bool converts = graphs_.converts(input);
    if (record.text == nullptr && record.format == CELLSPLIT_FORMAT_SPARSE6 && !converts) {
      // An incremental line is spelled out. Like the lines around it, it ignores --colors and --directed.
      cellsplit_graph_view plain = input.view();
      plain.colors = nullptr;
      plain.directed = 0;
      return keep_written(plain, record.format);
    }
    if (record.text == nullptr || converts) return keep_written(input.view(), graphs_.format_for(input));
    const Extent line = keep({record.text, record.text_size});
    kept_ += '\n';
    return {line.start, line.size + 1};
  }

  Session& session_;
  GraphOutput& graphs_;
  TextSet& seen_;
  Canonizer canonizer_;
  Output scratch_;
  std::vector<size_t> cursors_;
  std::string kept_;
  std::vector<Candidate> candidates_;
};

int run(Session& session, const UniqOptions& options) {
  for (const std::string& used : {options.path, options.input.colors})
    require_distinct(options.output.path, used);
  GraphOutput graphs(session, options.output, session.options().json);
  GraphInput input(session, options.path, options.input);
  TextSet seen;
  if (input.next()) {
    if (input.record().text == nullptr) graphs.prepare(input);
    run_stream(session, input,
               [&](Worker& worker) { return std::make_unique<UniqJob>(worker, session, graphs, seen); });
  }
  graphs.commit();
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<UniqOptions>();
  args.option("FILE", "", options->path, "A graph file; standard input by default");
  options->output.declare(args);
  options->input.declare(args);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand uniq_subcommand() {
  return {"uniq", "Keep the first graph of each isomorphism class",
          "  genrang 8 100000 | cellsplit uniq\n"
          "  cellsplit uniq digraphs.d6.gz --undirected -o classes.d6",
          declare};
}

}  // namespace cellsplit::command
