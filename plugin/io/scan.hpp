// Parses the body of a file, one edge a line, on all threads.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/draft.hpp"
#include "io/values.hpp"

namespace cellsplit::io {

// What one thread finds in one stretch of lines.
struct alignas(64) Chunk {
  struct Name {
    size_t end;  // in `name_bytes`
    uint64_t hashed;
    uint32_t index;
  };
  struct Color {
    uint32_t vertex;
    uint64_t value;
    size_t line;
  };

  void reset(std::string_view stretch, bool want_labels);

  void add(uint32_t from, uint32_t to, std::string_view weight) {
    edges.push_back({from, to});
    has_weights |= !weight.empty();
    if (labeled) labels.push_back(value_of(weight));
  }

  // The end that stands for a vertex name until the names are numbered.
  uint32_t end_named(std::string_view name);

  std::string_view text;
  size_t lines = 0;  // parsed so far
  size_t bytes = 0;
  bool labeled = false;
  bool has_weights = false;
  size_t doubtful_comments = 0;
  size_t repeated_headers = 0;
  std::optional<std::string> fault;  // what is wrong with the next line
  std::vector<Edge> edges;
  std::vector<uint64_t> labels;
  std::vector<Color> colors;
  std::string name_bytes;
  std::vector<Name> names;
  std::vector<std::string_view> fields;  // scratch for the line parser
  std::string unquoted;
};

class Scanner {
 public:
  Scanner(Text& text, Draft& draft) : text_(text), draft_(draft) {}

  // Calls parse(line, chunk) for each line, until that returns false to leave the line to the next graph.
  template <class Parse>
  void run(const Parse& parse) {
    while (split_block()) {
      parallel_for(draft_.host, used_, 1, [&](size_t i) { parse_chunk(chunks_[i], parse); });
      if (!collect()) break;
    }
  }

  NameTable names;
  size_t doubtful_comments = 0;
  size_t repeated_headers = 0;

 private:
  template <class Parse>
  static void parse_chunk(Chunk& chunk, const Parse& parse) {
    try {
      for (std::string_view rest = chunk.text; !rest.empty() && parse(take_line(rest), chunk);
           ++chunk.lines) {
        chunk.bytes = chunk.text.size() - rest.size();
      }
    } catch (const Fault& fault) {
      chunk.fault = fault.what();
    }
  }

  bool split_block();
  bool collect();
  void intern_names(Chunk& chunk);
  void apply_colors(const Chunk& chunk);
  void append_edges();

  Text& text_;
  Draft& draft_;
  std::vector<Chunk> chunks_;
  size_t used_ = 0;
  size_t block_bytes_ = 256;  // grows, so that a small graph among many costs little
  std::vector<bool> colored_;
};

}  // namespace cellsplit::io
