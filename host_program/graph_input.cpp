#include "graph_input.hpp"

#include <unistd.h>

#include <algorithm>

namespace cellsplit::command {

const std::vector<std::pair<std::string, int>>& format_choices() {
  static const std::vector<std::pair<std::string, int>> choices = {
      {"auto", CELLSPLIT_FORMAT_AUTO},          {"edges", CELLSPLIT_FORMAT_EDGE_LIST},
      {"edgelist", CELLSPLIT_FORMAT_EDGE_LIST}, {"csv", CELLSPLIT_FORMAT_EDGE_LIST},
      {"dimacs", CELLSPLIT_FORMAT_DIMACS},      {"pace", CELLSPLIT_FORMAT_DIMACS},
      {"mtx", CELLSPLIT_FORMAT_MATRIX_MARKET},  {"metis", CELLSPLIT_FORMAT_METIS},
      {"graph6", CELLSPLIT_FORMAT_GRAPH6},      {"g6", CELLSPLIT_FORMAT_GRAPH6},
      {"sparse6", CELLSPLIT_FORMAT_SPARSE6},    {"s6", CELLSPLIT_FORMAT_SPARSE6},
      {"digraph6", CELLSPLIT_FORMAT_DIGRAPH6},  {"d6", CELLSPLIT_FORMAT_DIGRAPH6}};
  return choices;
}

const std::string& name_of_format(cellsplit_format format) {
  return std::ranges::find(format_choices(), format, &std::pair<std::string, int>::second)->first;
}

void InputOptions::declare(Arguments args) {
  args = args.under("Reading graphs");
  args.choice("--format", format, format_choices(), "By default, recognized from the content and the name");
  args.flag("--directed", directed, "Read edges as arcs");
  args.flag("--undirected", undirected, "Read arcs as edges");
  args.flag("--multi", multi, "Keep repeated lines as parallel edges");
  args.flag("--edge-labels", edge_labels, "Use weights as edge labels");
  args.flag("--simple", simple, "Drop direction, loops, repeats and labels");
  args.option("--colors", "FILE", colors, "Vertex colors, as a vertex,color table");
  args.flag("--header", header, "An edge list's first row names its columns");
  args.flag("--no-header", no_header, "An edge list's first row is an edge");
  args.option("--columns", "FROM,TO[,WEIGHT]", columns,
              "An edge list's columns, by name or by number from 1");
  args.option("--max-vertices", "N", max_vertices,
              "The most vertices that a header may claim; " + std::to_string(max_vertices) + " by default")
      .range(1, INT32_MAX);
  args.either("--directed", "--undirected");
  args.either("--header", "--no-header");
}

GraphInput::GraphInput(Session& session, const std::string& path, const InputOptions& options)
    : session_(&session), path_(path == "-" ? "standard input" : path) {
  if (path == "-" && options.colors == "-")
    throw Failure("the graph and its colors cannot both be standard input");
  if (path == "-" && isatty(STDIN_FILENO) != 0)
    session.note("reading a graph from the terminal; Ctrl-D ends it");
  auto given = sized<cellsplit_read_options>({.format = options.format,
                                              .multi = options.multi ? 1 : 0,
                                              .edge_labels = options.edge_labels ? 1 : 0,
                                              .simple = options.simple ? 1 : 0,
                                              .max_vertices = options.max_vertices,
                                              .columns = options.columns.c_str(),
                                              .colors_path = options.colors.c_str()});
  if (options.directed || options.undirected)
    given.direction = options.directed ? CELLSPLIT_DIRECTED : CELLSPLIT_UNDIRECTED;
  if (options.header || options.no_header)
    given.header = options.header ? CELLSPLIT_HEADER_PRESENT : CELLSPLIT_HEADER_ABSENT;
  reader_ = decltype(reader_)(cellsplit_reader_init, session.context(), path.c_str(), &given);
}

bool GraphInput::next() {
  check(cellsplit_reader_next(reader_, watch(), &record_));
  number_ += record_.view != nullptr ? 1 : 0;
  return record_.view != nullptr;
}

std::optional<GraphInput> GraphInput::split(cellsplit_context* context, size_t bytes,
                                            const cellsplit_watch* watch) {
  uint64_t graphs = 0;
  decltype(reader_) reader(cellsplit_reader_split, context, reader_, bytes, watch, &graphs);
  if (graphs == 0) return std::nullopt;
  GraphInput part(path_, std::exchange(number_, number_ + graphs));
  part.reader_ = std::move(reader);
  return part;
}

void GraphInput::first() {
  if (!next()) throw Failure(path_ + " is empty: it holds no graph");
}

bool GraphInput::has_more() {
  int more = 0;
  check(cellsplit_reader_has_more(reader_, watch(), &more));
  return more != 0;
}

const char* GraphInput::name(int vertex) {
  const char* text = nullptr;
  check(cellsplit_reader_vertex_name(reader_, vertex, &text));
  return text;
}

int GraphInput::vertex_named(const std::string& name) const {
  int vertex = -1;
  check(cellsplit_reader_find_vertex(reader_, name.c_str(), &vertex));
  if (vertex < 0) {
    const std::string graph = number_ > 1 ? "graph " + std::to_string(number_) + " of " : "";
    throw Failure(graph + path_ + " has no vertex \"" + name + "\"");
  }
  return vertex;
}

Json GraphInput::describe() const {
  Json notes = Json::list();
  for_each_line(record_.notes, [&](std::string_view line) { notes.add(line); });
  return Json::object()
      .set("format", name_of_format(record_.format))
      .set("vertices", view().vertices)
      .set("edges", record_.edges)
      .set("directed", view().directed != 0)
      .set("loops", record_.loops)
      .set("notes", notes);
}

}  // namespace cellsplit::command
