// Matrix Market files. Entry (i, j) is the arc i > j; a matrix that is not square joins rows to columns.
#include "io/scan.hpp"

namespace cellsplit::io {
namespace {

enum class Symmetry { general, symmetric, skew, hermitian };

struct Matrix {
  bool dense = false;
  std::optional<int> values;  // numbers in an entry; unknown without a banner
  Symmetry symmetry = Symmetry::general;
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint64_t entries = 0;
  bool mirrors_values = false;  // the entry across the diagonal has another label, so it is listed too
};

void parse_banner(Words words, Matrix& matrix) {
  const auto choose = [&](const char* what, std::initializer_list<std::string_view> choices) {
    const std::string word = lower_case(words.next());
    const auto* found = std::ranges::find(choices, word);
    if (found == choices.end()) reject(quote(word), " is not a Matrix Market ", what);
    return static_cast<int>(found - choices.begin());
  };
  choose("object that holds a graph", {"matrix"});
  matrix.dense = choose("layout", {"coordinate", "array"}) == 1;
  const int field = choose("field", {"pattern", "real", "complex", "integer", "double", "unsigned-integer"});
  matrix.values = field <= 2 ? field : 1;
  matrix.symmetry =
      static_cast<Symmetry>(choose("symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (matrix.dense && matrix.values == 0) reject("a Matrix Market array cannot be a pattern");
}

void parse_size(Words words, Matrix& matrix, Draft& draft) {
  matrix.rows = draft.claim_vertices(words.count("the number of rows"));
  matrix.columns = draft.claim_vertices(words.count("the number of columns"));
  if (!matrix.dense) matrix.entries = words.count("the number of entries");
  words.finish();
  if (matrix.rows == matrix.columns) return draft.names.number(matrix.rows, 1);
  if (matrix.symmetry != Symmetry::general) reject("a symmetric matrix must be square");
  const uint32_t vertices = draft.claim_vertices(uint64_t{matrix.rows} + matrix.columns);
  draft.names.number_sides(matrix.rows, 'r', vertices - matrix.rows, 'c');
  draft.note(
      "the matrix is not square, so its rows r1, r2, ... and columns c1, c2, ... are separate vertices");
}

Matrix parse_header(Text& text, Draft& draft) {
  Matrix matrix;
  while (const auto line = text.next_line()) {
    Words words(*line);
    if (words.front() == '%') {
      const bool is_banner = lower_case(words.next()).find("%matrixmarket") != std::string::npos;
      if (is_banner && !matrix.values) parse_banner(words, matrix);
    } else if (!words.empty()) {
      if (!matrix.values) draft.note("the file has no banner, so it was read as a general matrix");
      parse_size(words, matrix, draft);
      return matrix;
    }
  }
  reject("the file ends before the size of the matrix");
}

std::string_view next_value(Words& words) {
  if (words.empty()) reject("the line ends where a value should be");
  const std::string_view word = words.next();
  if (!is_number(word)) {
    const std::string special = lower_case(word.substr(word[0] == '-' || word[0] == '+' ? 1 : 0));
    if (special != "inf" && special != "infinity" && special != "nan")
      reject("expected a number, but found ", quote(word));
  }
  return word;
}

// Reads the values that remain on the line. Returns whether the entry is an edge.
bool add_entry(const Matrix& matrix, Edge at, Words& words, Chunk& chunk) {
  const std::string_view real =
      (matrix.values ? *matrix.values > 0 : !words.empty()) ? next_value(words) : "";
  const std::string_view imaginary = matrix.values == 2 ? next_value(words) : "";
  if (!words.empty()) words.finish();
  if (matrix.dense && complex_value(real, false, imaginary, false) == 0) return false;
  chunk.has_weights |= !real.empty();
  chunk.edges.push_back({at.from, at.to + (matrix.rows == matrix.columns ? 0 : matrix.rows)});
  if (chunk.labeled) chunk.labels.push_back(complex_value(real, false, imaginary, false));
  if (matrix.mirrors_values && at.from != at.to) {
    chunk.edges.push_back({at.to, at.from});
    chunk.labels.push_back(complex_value(real, matrix.symmetry == Symmetry::skew, imaginary, true));
  }
  return true;
}

// Returns how many entries it read.
uint64_t parse_coordinates(const Matrix& matrix, Text& text, Draft& draft) {
  Scanner(text, draft).run([&](std::string_view line, Chunk& chunk) {
    Words words(line);
    if (words.empty() || words.front() == '%') return true;
    const uint32_t row = words.vertex(matrix.rows);
    return add_entry(matrix, {row, words.vertex(matrix.columns)}, words, chunk);
  });
  if (!matrix.mirrors_values) return draft.edges.size();
  const auto loops = std::ranges::count_if(draft.edges, [](Edge edge) { return edge.from == edge.to; });
  return (draft.edges.size() + loops) / 2;
}

// An array lists its columns in turn; a symmetric one only their parts on and below the diagonal.
void parse_array(const Matrix& matrix, Text& text, Draft& draft) {
  const auto next_entry = [&]() -> std::optional<Words> {
    while (const auto line = text.next_line()) {
      if (const Words words(*line); !words.empty() && words.front() != '%') return words;
    }
    return std::nullopt;
  };
  Chunk chunk;
  for (uint32_t column = 0; column < matrix.columns && matrix.rows > 0; ++column) {
    chunk.reset({}, draft.wants_labels());
    const uint32_t top =
        matrix.symmetry == Symmetry::general ? 0 : column + (matrix.symmetry == Symmetry::skew ? 1 : 0);
    for (uint32_t row = top; row < matrix.rows; ++row) {
      auto words = next_entry();
      if (!words) reject("the file ends before the entry in row ", row + 1, ", column ", column + 1);
      add_entry(matrix, {row, column}, *words, chunk);
    }
    for (const Edge edge : chunk.edges) draft.edges.push_back(draft.host, edge);
    for (const uint64_t label : chunk.labels) draft.labels.push_back(draft.host, label);
  }
  draft.has_weights = chunk.has_weights;
  if (next_entry()) reject("the matrix is complete before this line");
}

}  // namespace

void parse_matrix_market(Text& text, Draft& draft) {
  Matrix matrix = parse_header(text, draft);
  matrix.mirrors_values = draft.wants_labels() && matrix.values > 0 &&
                          (matrix.symmetry == Symmetry::skew || matrix.symmetry == Symmetry::hermitian);
  draft.traits.directed = matrix.symmetry == Symmetry::general || matrix.mirrors_values;
  draft.traits.entry = draft.traits.directed ? Entry::edge_or_arc : Entry::both_arcs;
  if (matrix.dense) return parse_array(matrix, text, draft);
  const uint64_t found = parse_coordinates(matrix, text, draft);
  if (found != matrix.entries) {
    reject("the header promises ", counted(matrix.entries, "entry", "entries"), ", but the file has ", found);
  }
}

}  // namespace cellsplit::io
