#include "io/metis.hpp"

#include "io/draft.hpp"
#include "io/values.hpp"

namespace cellsplit::io {
namespace {

struct MetisHeader {
  uint64_t vertices = 0;
  uint64_t edges = 0;
  uint64_t vertex_values = 0;  // sizes and weights before the neighbors
  bool edge_weights = false;
};

MetisHeader parse_header(Words words) {
  MetisHeader header;
  header.vertices = words.count("the number of vertices of a METIS header");
  header.edges = words.count("the number of edges of a METIS header");
  const uint64_t code = words.empty() ? 0 : words.count("a METIS weight code");
  if (code > 111 || code / 10 % 10 > 1 || code % 10 > 1) reject(code, " is not a METIS weight code");
  const uint64_t weights = words.empty() ? 1 : words.count("the number of vertex weights");
  words.finish();
  header.vertex_values = code / 100 + code / 10 % 10 * std::clamp<uint64_t>(weights, 1, INT32_MAX);
  header.edge_weights = code % 10 == 1;
  return header;
}

std::string_view next_weight(Words& words) {
  if (words.empty()) reject("the line ends where a weight should be");
  const std::string_view word = words.next();
  if (!is_number(word)) reject("expected a weight, but found ", quote(word));
  return word;
}

// Calls visit(neighbor, weight) for each entry of a vertex's line.
template <class Visit>
void parse_row(const MetisHeader& header, Words words, const Visit& visit) {
  for (uint64_t i = 0; i < header.vertex_values; ++i) next_weight(words);
  while (!words.empty()) {
    const uint32_t neighbor = words.vertex(header.vertices);
    visit(neighbor, header.edge_weights ? next_weight(words) : std::string_view());
  }
}

// The arcs of the rows in `lines`, and how many rows those are, not counting spare blank lines.
std::pair<std::vector<Edge>, uint32_t> sample_rows(const MetisHeader& header, std::string_view lines) {
  std::vector<Edge> arcs;
  uint32_t rows = 0;
  while (!lines.empty()) {
    const Words words(take_line(lines));
    if (words.front() == '%' || (words.empty() && rows == header.vertices)) continue;
    if (rows == header.vertices) reject("more rows than vertices");
    parse_row(header, words,
              [&](uint32_t neighbor, std::string_view /*weight*/) { arcs.push_back({rows, neighbor}); });
    ++rows;
  }
  return {std::move(arcs), rows};
}

}  // namespace

void parse_metis(Text& text, Draft& draft) {
  std::optional<MetisHeader> header;
  uint32_t row = 0;
  uint64_t loops = 0;
  const bool labeled = draft.wants_labels();
  while (const auto line = text.next_line()) {
    const Words words(*line);
    if (words.front() == '%' || (words.empty() && (!header || row == header->vertices))) continue;
    if (!header) {
      header = parse_header(words);
      draft.names.number(draft.claim_vertices(header->vertices), 1);
      continue;
    }
    if (row == header->vertices) {
      reject("the METIS header promises ", row,
             " vertices, but more lines follow (a blank line is a vertex)");
    }
    parse_row(*header, words, [&](uint32_t neighbor, std::string_view weight) {
      draft.edges.push_back(draft.host, {row, neighbor});
      if (labeled) draft.labels.push_back(draft.host, value_of(weight));
      loops += neighbor == row ? 1 : 0;
    });
    ++row;
  }
  if (!header) reject("the file ends before its METIS header");

  // A loop is listed once, and writers count it as a whole edge or as half of one.
  const uint64_t ends = draft.edges.size();
  const bool complete = (ends + loops) / 2 == header->edges || ends / 2 == header->edges ||
                        (draft.is_directed() && ends == header->edges);
  // Editors strip blank lines from the end of a file, which loses nothing when all edges are there.
  if (row < header->vertices && (!complete || header->vertex_values > 0)) {
    reject("the METIS header promises ", header->vertices, " vertices, but the file ends after ", row);
  }
  if (!complete) {
    reject("the METIS header promises ", header->edges, " edges, each at both ends, but the rows have ", ends,
           " entries");
  }
  if (row < header->vertices) {
    draft.note(counted(header->vertices - row, "vertex has", "vertices have") + " no line, and so no edges");
  }
  if (header->vertex_values > 0) draft.note("vertex weights were not used; --colors gives vertices colors");
  draft.has_weights = header->edge_weights;
  draft.traits.entry = Entry::one_end;
}

bool fits_metis(std::string_view lines, bool whole) try {
  Words first(lines.substr(0, 0));
  while (!lines.empty() && (first.empty() || first.front() == '%')) first = Words(take_line(lines));
  const MetisHeader header = parse_header(first);
  auto [arcs, rows] = sample_rows(header, lines);
  if (arcs.empty()) return whole && header.edges == 0 && rows == header.vertices && rows > 1;
  if (whole ? arcs.size() != 2 * header.edges : arcs.size() > 2 * header.edges) return false;
  std::ranges::sort(arcs);
  return std::ranges::all_of(arcs, [&, seen = rows, &sorted = arcs](Edge arc) {
    return arc.from != arc.to &&
           ((!whole && arc.to >= seen) || std::ranges::binary_search(sorted, Edge{arc.to, arc.from}));
  });
} catch (const Fault&) {
  return false;
}

void check_both_ends(const Host& host, const GraphView& graph, const std::string& file) {
  const auto listed = [&](size_t from, int to) {
    return std::equal_range(graph.neighbors + graph.starts[from], graph.neighbors + graph.starts[from + 1],
                            to);
  };
  // The first neighbor that does not list v in the same way, or -1.
  const auto mismatch = [&](size_t v) {
    for (size_t arc = graph.starts[v]; arc < graph.starts[v + 1];) {
      const int other = graph.neighbors[arc];
      const size_t first = arc;
      while (arc < graph.starts[v + 1] && graph.neighbors[arc] == other) ++arc;
      const auto [begin, end] = listed(other, static_cast<int>(v));
      if (static_cast<size_t>(end - begin) != arc - first ||
          (graph.labels != nullptr &&
           !std::equal(graph.labels + first, graph.labels + arc, graph.labels + (begin - graph.neighbors)))) {
        return other;
      }
    }
    return -1;
  };
  constexpr size_t kGrain = 1024;
  const size_t v =
      parallel_find(host, graph.vertices, kGrain, [&](size_t row) { return mismatch(row) >= 0; });
  if (v == static_cast<size_t>(graph.vertices)) return;
  fail(Status::invalid_file, file, ": vertex ", v + 1, " lists ", mismatch(v) + 1,
       ", which does not list it back", graph.labels != nullptr ? " with the same weight" : "",
       "; --directed reads the rows as arcs");
}

}  // namespace cellsplit::io
