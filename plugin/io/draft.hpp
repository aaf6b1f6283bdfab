// What the parser of a format is given, and what it leaves.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cpu/small_graph.hpp"
#include "io/format.hpp"
#include "io/growing_array.hpp"
#include "io/names.hpp"
#include "io/text.hpp"
#include "io/words.hpp"

namespace cellsplit::io {

enum class Direction { from_file, directed, undirected };
enum class Header { automatic, present, absent };

// See cellsplit_read_options.
struct ReadOptions {
  Format format = Format::automatic;
  Direction direction = Direction::from_file;
  Header header = Header::automatic;
  bool multi = false;
  bool edge_labels = false;
  bool simple = false;
  int max_vertices = 0;
  std::string columns;
  std::string colors_path;
};

// What one entry of a file stands for.
enum class Entry {
  edge_or_arc,  // whichever the direction says
  both_arcs,    // also in a directed graph
  one_end,      // a second entry gives the other end of the edge
};

// The facts about a graph that its format or its comments state.
struct Traits {
  Format format = Format::automatic;
  Entry entry = Entry::edge_or_arc;
  bool directed = false;
  bool multi = false;
  bool labeled = false;
};

// A graph as its file lists it. Its arrays are reused from graph to graph.
struct Draft {
  Draft(Host& host_to_use, const ReadOptions& given) : host(host_to_use), options(given) {}

  void start(Format format);

  // Applies a comment that our writers left, and returns whether it is one.
  bool apply_directive(Words comment);

  // Rejects a header that claims more vertices than the limit, and returns the count.
  [[nodiscard]] uint32_t claim_vertices(uint64_t count) const;

  // Rejects a file with fewer entries than its header promises. More are judged after merging.
  void expect_entries(uint64_t promised, const char* hint = "");

  void note(const std::string& text) { notes.append(text).push_back('\n'); }

  [[nodiscard]] bool wants_labels() const {
    return (traits.labeled || options.edge_labels) && !options.simple;
  }
  [[nodiscard]] bool keeps_repeats() const { return (traits.multi || options.multi) && !options.simple; }
  [[nodiscard]] bool is_directed() const {
    return !options.simple &&
           (options.direction == Direction::from_file ? traits.directed
                                                      : options.direction == Direction::directed);
  }

  Host& host;
  const ReadOptions& options;
  Traits traits;
  GrowingArray<Edge> edges;
  std::optional<SmallGraph> small;  // in place of `edges`
  GrowingArray<uint64_t> labels;    // one for each edge, or none
  bool has_weights = false;
  std::vector<uint64_t> colors;  // one for each vertex, or none
  VertexNames names;
  std::optional<uint64_t> promised_edges;  // set when the file has more entries than that
  std::string notes;
  std::string_view line;  // the graph's text, if that is one line which stands alone
};

// Each parses the next graph into a draft.
void parse_dimacs(Text& text, Draft& draft);
void parse_matrix_market(Text& text, Draft& draft);
void parse_metis(Text& text, Draft& draft);
void parse_edge_list(Text& text, Draft& draft);

}  // namespace cellsplit::io
