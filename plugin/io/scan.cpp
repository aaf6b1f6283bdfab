#include "io/scan.hpp"

namespace cellsplit::io {
namespace {

constexpr size_t kChunkBytes = size_t{128} << 10;
constexpr size_t kChunksPerThread = 8;
constexpr size_t kMaxBlockBytes = size_t{64} << 20;

// Once a large file's length in edges can be guessed from the fraction read, one allocation saves all the
// later moves.
template <class T>
void extend(Host& host, GrowingArray<T>& array, size_t size, double fraction) {
  constexpr double kTrustedFraction = 1.0 / 64;
  constexpr double kMargin = 1.125;
  if (size > std::max(kChunkBytes, array.capacity()) && fraction > kTrustedFraction) {
    array.reserve(host, static_cast<size_t>(kMargin * static_cast<double>(size) / fraction));
  }
  array.prepare(host, size);
  array.resize(host, size);
}

}  // namespace

void Chunk::reset(std::string_view stretch, bool want_labels) {
  text = stretch;
  labeled = want_labels;
  lines = bytes = doubtful_comments = repeated_headers = 0;
  edges.clear();
  labels.clear();
  colors.clear();
  name_bytes.clear();
  names.clear();
}

uint32_t Chunk::end_named(std::string_view name) {
  if (const auto number = plain_number(name)) return *number;
  names.push_back({.end = name_bytes.append(name).size(), .hashed = NameTable::hash(name)});
  return kTextName + (names.size() - 1);
}

bool Scanner::split_block() {
  std::string_view block = text_.peek(block_bytes_);
  const size_t chunk_bytes = grain_of(draft_.host, kChunkBytes);
  block_bytes_ =
      std::min({4 * block_bytes_, kChunkBytes * kChunksPerThread * draft_.host.threads, kMaxBlockBytes});
  for (used_ = 0; !block.empty(); ++used_) {
    if (used_ == chunks_.size()) chunks_.emplace_back();
    const size_t length = block.find('\n', std::min(chunk_bytes, block.size()) - 1) + 1;
    chunks_[used_].reset(block.substr(0, length), draft_.wants_labels());
    block.remove_prefix(length);
  }
  return used_ > 0;
}

// Takes over the chunks in file order. Returns false if one stopped at the next graph.
bool Scanner::collect() {
  bool goes_on = true;
  for (size_t i = 0; i < used_; ++i) {
    Chunk& chunk = chunks_[i];
    apply_colors(chunk);
    text_.consume(chunk.bytes, chunk.lines);
    if (chunk.fault) text_.fail_at(text_.line() + 1, *chunk.fault);
    intern_names(chunk);
    draft_.has_weights |= chunk.has_weights;
    doubtful_comments += chunk.doubtful_comments;
    repeated_headers += chunk.repeated_headers;
    goes_on = chunk.bytes == chunk.text.size();
    if (!goes_on) used_ = i + 1;
  }
  append_edges();
  return goes_on;
}

void Scanner::intern_names(Chunk& chunk) {
  constexpr size_t kLookAhead = 16;
  size_t begin = 0;
  for (size_t i = 0; i < chunk.names.size(); ++i) {
    if (i + kLookAhead < chunk.names.size()) names.prefetch(chunk.names[i + kLookAhead].hashed);
    Chunk::Name& name = chunk.names[i];
    name.index =
        names.intern(std::string_view(chunk.name_bytes).substr(begin, name.end - begin), name.hashed);
    begin = name.end;
  }
}

void Scanner::apply_colors(const Chunk& chunk) {
  if (chunk.colors.empty()) return;
  draft_.colors.resize(draft_.names.size());
  colored_.resize(draft_.names.size());
  for (const auto& [vertex, value, line] : chunk.colors) {
    if (colored_[vertex] && draft_.colors[vertex] != value) {
      text_.fail_at(text_.line() + line + 1,
                    "vertex " + std::to_string(vertex + 1) + " already has another color");
    }
    colored_[vertex] = true;
    draft_.colors[vertex] = value;
  }
}

void Scanner::append_edges() {
  Host& host = draft_.host;
  std::vector<size_t> starts{draft_.edges.size()};
  for (size_t i = 0; i < used_; ++i) starts.push_back(starts.back() + chunks_[i].edges.size());

  extend(host, draft_.edges, starts.back(), text_.fraction());
  if (draft_.wants_labels()) extend(host, draft_.labels, starts.back(), text_.fraction());

  parallel_for(host, used_, 1, [&](size_t i) {
    Chunk& chunk = chunks_[i];
    if (!chunk.names.empty()) {
      const auto settle = [&](uint32_t end) {
        return end < kTextName ? end : kTextName + chunk.names[end - kTextName].index;
      };
      for (Edge& edge : chunk.edges) edge = {settle(edge.from), settle(edge.to)};
    }
    std::ranges::copy(chunk.edges, draft_.edges.begin() + starts[i]);
    if (chunk.labeled) std::ranges::copy(chunk.labels, draft_.labels.begin() + starts[i]);
  });
}

}  // namespace cellsplit::io
