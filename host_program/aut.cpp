#include <algorithm>
#include <map>
#include <numeric>
#include <span>

#include "stream.hpp"
#include "subcommands.hpp"
#include "vertex_table.hpp"

namespace cellsplit::command {
namespace {

// A summary lists this many orbits, and this many vertices of each.
constexpr size_t kMostShown = 10;

struct AutOptions {
  std::string path = "-";
  std::string output;
  bool generators = false;
  InputOptions input;
};

struct Group {
  Handle<cellsplit_group, cellsplit_group_free> handle;
  cellsplit_group_view view = sized<cellsplit_group_view>();
  const char* order = nullptr;
  Timing timing;
};

Group find_group(Worker& worker, const cellsplit_graph_view& view) {
  Group group;
  group.timing = timed(worker.context(), [&] {
    const Graph graph(cellsplit_graph_init, worker.context(), &view);
    group.handle = decltype(group.handle)(cellsplit_group_init, graph, worker.watch());
    check(cellsplit_group_get(group.handle, &group.view));
    check(cellsplit_group_order(group.handle, &group.order));
  });
  return group;
}

using Cycles = std::vector<std::vector<int>>;

// Calls visit(cycles) for each generator.
template <class Visit>
void for_each_generator(const cellsplit_group_view& group, int vertices, const Visit& visit) {
  std::vector<int> image(vertices);
  std::iota(image.begin(), image.end(), 0);
  for (size_t g = 0; g < group.generator_count; ++g) {
    std::vector<int> points(group.points + group.generator_starts[g],
                            group.points + group.generator_starts[g + 1]);
    for (size_t i = 0; i < points.size(); ++i) image[points[i]] = group.images[group.generator_starts[g] + i];
    std::ranges::sort(points);
    Cycles cycles;
    for (const int start : points) {
      if (image[start] != start) cycles.emplace_back();
      for (int v = start; image[v] != v; v = std::exchange(image[v], v)) cycles.back().push_back(v);
    }
    visit(cycles);
  }
}

// A name that could be mistaken for several, or holds control characters, is quoted as in JSON.
void print_names(Output& out, GraphInput& input, std::span<const int> vertices) {
  const auto is_special = [](unsigned char c) { return c <= ' ' || c == '(' || c == ')' || c == '"'; };
  for (const char* gap = ""; const int v : vertices) {
    const std::string_view name = input.name(v);
    out << std::exchange(gap, " ");
    out << (name.empty() || std::ranges::any_of(name, is_special) ? Json(name).text() : name);
  }
}

void print_orbits(Output& out, GraphInput& input, const cellsplit_group_view& group) {
  std::map<int, std::vector<int>> shown;
  bool has_more = false;
  for (int v = 0; v < input.view().vertices; ++v) {
    const int lowest = group.orbits[v];
    if (lowest == v) continue;
    if (shown.size() < kMostShown) shown.try_emplace(lowest, 1, lowest);
    const auto found = shown.find(lowest);
    if (found != shown.end()) found->second.push_back(v);
    has_more |= found == shown.end();
  }
  for (const auto& [lowest, members] : shown) {
    out << "orbit       ";
    print_names(out, input, std::span(members).first(std::min(members.size(), kMostShown)));
    if (members.size() > kMostShown) out << " ... (" << members.size() << " vertices)";
    out << '\n';
  }
  if (has_more) out << "            ... (-o writes every orbit)\n";
}

void print_summary(Output& out, GraphInput& input, const Group& group, bool with_generators) {
  if (input.number() > 1) out << "\ngraph       " << input.number() << '\n';
  out << "vertices    " << input.view().vertices << '\n';
  out << "order       " << group.order << '\n';
  out << "orbits      " << group.view.orbit_count << '\n';
  print_orbits(out, input, group.view);
  if (!with_generators) return;
  for_each_generator(group.view, input.view().vertices, [&](const Cycles& cycles) {
    out << "generator   ";
    for (const std::vector<int>& cycle : cycles) {
      print_names(out << '(', input, cycle);
      out << ')';
    }
    out << '\n';
  });
}

Json to_json(GraphInput& input, const Group& group, bool with_generators) {
  Json result = input.describe();
  result.set("order", group.order)
      .set("log10_order", group.view.log10_order)
      .set("orbits", group.view.orbit_count);
  if (!with_generators) return result;
  Json generators = Json::list();
  for_each_generator(group.view, input.view().vertices, [&](const Cycles& cycles) {
    Json generator = Json::list();
    for (const std::vector<int>& cycle : cycles) {
      Json names = Json::list();
      for (const int v : cycle) names.add(input.name(v));
      generator.add(names);
    }
    generators.add(generator);
  });
  return result.set("generators", generators);
}

class AutJob final : public Job {
 public:
  AutJob(Worker& worker, Session& session, const AutOptions& options, VertexTable& orbits)
      : worker_(worker), session_(session), options_(options), orbits_(orbits) {}

  void compute(GraphInput& input) override {
    const Group group = find_group(worker_, input.view());
    for (int v = 0; orbits_.is_wanted() && v < input.view().vertices; ++v) {
      orbits_.begin_row(kept_rows_, input, v);
      kept_rows_ << Csv{input.name(group.view.orbits[v])} << '\n';
    }
    if (session_.options().json) {
      kept_ << group.timing.json_line(to_json(input, group, options_.generators));
    } else if (options_.output != "-") {
      print_summary(kept_, input, group, options_.generators);
    }
  }

  void deliver() override {
    orbits_.append(kept_rows_);
    (session_.out() << kept_.take()).flush();
  }

 private:
  Worker& worker_;
  Session& session_;
  const AutOptions& options_;
  VertexTable& orbits_;
  Output kept_, kept_rows_;
};

int run(Session& session, const AutOptions& options) {
  for (const std::string& used : {options.path, options.input.colors}) require_distinct(options.output, used);
  if (options.output == "-" && options.generators)
    throw Failure("only one of -o and --generators can use standard output");
  VertexTable orbits(session, options.output);
  GraphInput input(session, options.path, options.input);
  input.first();
  orbits.write_header(input, "vertex,orbit");
  run_stream(session, input,
             [&](Worker& worker) { return std::make_unique<AutJob>(worker, session, options, orbits); });
  orbits.commit();
  return 0;
}

Action declare(Arguments args) {
  const auto options = std::make_shared<AutOptions>();
  args.option("FILE", "", options->path, "A graph file; standard input by default");
  args.option("-o,--output", "FILE", options->output, "Write a vertex,orbit table");
  args.flag("--generators", options->generators, "Also print generators, as cycles");
  options->input.declare(args);
  return [options](Session& session) { return run(session, *options); };
}

}  // namespace

Subcommand aut_subcommand() {
  return {"aut", "Find the automorphism group of each graph in a file",
          "  cellsplit aut network.csv -o orbits.csv\n"
          "  geng 5 | cellsplit aut --generators --json",
          declare};
}

}  // namespace cellsplit::command
