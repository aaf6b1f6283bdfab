#include "io/reader.hpp"

#include "io/detect.hpp"
#include "io/graph6.hpp"
#include "io/metis.hpp"

namespace cellsplit::io {

Reader::Reader(Host& host, ReadOptions options, const std::string& path)
    : options_(std::move(options)),
      text_(host, watch_, display_name(path), open_file(host, watch_, path)),
      draft_(host, options_) {}

Reader::Reader(Host& host, ReadOptions options, const std::string& name, std::string_view bytes)
    : options_(std::move(options)), text_(host, watch_, name, open_memory(bytes)), draft_(host, options_) {}

Reader::Reader(Host& host, const Reader& whole, std::string_view lines)
    : options_(whole.options_),
      text_(host, watch_, whole.text_, lines),
      draft_(host, options_),
      colors_(whole.colors_),
      format_(whole.format_) {}

// The step counts as failed until it says otherwise.
void Reader::begin_step(const Watch& watch) {
  if (failed_) fail(Status::invalid_argument, "reading ", text_.name(), " has already failed");
  failed_ = true;
  has_graph_ = false;
  watch_ = watch;
}

bool Reader::next(const Watch& watch) {
  begin_step(watch);
  if (text_.blaming_line([&] { return parse(); })) {
    finish();
    has_graph_ = true;
    ++graphs_;
  }
  failed_ = false;
  return has_graph_;
}

bool Reader::has_more(const Watch& watch) {
  watch_ = watch;
  for (std::string_view next = text_.peek(1); !next.empty(); next = text_.peek(1)) {
    if (!graph6_payload(take_line(next)).empty()) return true;
    text_.next_line();
  }
  return false;
}

Reader::Part Reader::split(Host& host, size_t bytes, const Watch& watch) {
  begin_step(watch);
  Part part;
  if (graphs_ > 0 && is_graph6_family(format_) && has_more(watch)) {
    const std::string_view waiting = text_.waiting();
    std::string_view rest = waiting;
    std::string_view last;
    size_t size = 0;
    size_t lines = 0;
    for (; !rest.empty() && (size == 0 || size < bytes); size = waiting.size() - rest.size(), ++lines) {
      const std::string_view payload = graph6_payload(take_line(rest));
      if (payload.empty()) continue;
      if (!is_small_and_whole(payload)) break;
      last = payload;
      ++part.graphs;
    }
    if (part.graphs > 0) {
      part.reader = std::make_unique<Reader>(host, *this, waiting.substr(0, size));
      last_split_off_.assign(last).append(Text::kSlack, '\0');
      text_.consume(size, lines);
    }
  }
  failed_ = false;
  return part;
}

bool Reader::parse() {
  if (!last_split_off_.empty()) {  // an incremental line may follow
    decode_graph6_line({last_split_off_.data(), last_split_off_.size() - Text::kSlack}, {}, draft_);
    adjacency_.build(draft_, watch_);
    last_split_off_.clear();
  }
  if (format_ == Format::automatic) format_ = detect_format(text_);
  if (is_graph6_family(format_)) return parse_graph6(text_, draft_, adjacency_.view());
  if (graphs_ > 0 && text_.peek(1).empty()) return false;
  draft_.start(format_);
  switch (format_) {
    case Format::dimacs:
      parse_dimacs(text_, draft_);
      break;
    case Format::matrix_market:
      parse_matrix_market(text_, draft_);
      break;
    case Format::metis:
      parse_metis(text_, draft_);
      break;
    default:
      parse_edge_list(text_, draft_);
  }
  return true;
}

void Reader::finish() {
  if (!options_.colors_path.empty()) {
    if (!colors_) {
      Text table(draft_.host, watch_, display_name(options_.colors_path),
                 open_file(draft_.host, watch_, options_.colors_path));
      colors_.emplace(table);
    }
    colors_->apply(draft_);
  }
  const size_t entries = draft_.edges.size();
  adjacency_.build(draft_, watch_);
  const Tally& tally = adjacency_.tally();
  // Some files list each edge at both ends and count it once. Without merging, only the total can tell.
  const bool merged = !draft_.is_directed() && !draft_.keeps_repeats() && !draft_.wants_labels();
  if (const auto promised = draft_.promised_edges;
      promised && (merged ? tally.edges + tally.dropped_loops != *promised : entries != 2 * *promised)) {
    text_.fail_at(text_.line(), "the header promises " + counted(*promised, "edge", "edges") +
                                    ", but the graph has " + std::to_string(entries));
  }
  if (draft_.traits.entry == Entry::one_end && !draft_.is_directed()) {
    check_both_ends(draft_.host, adjacency_.view(), text_.name());
  }
  add_notes();
}

// These are built in place, because a stream of small graphs must not allocate.
void Reader::add_notes() {
  std::string& notes = draft_.notes;
  const Tally& tally = adjacency_.tally();
  const auto add_count = [&](const char* verb, uint64_t count, const char* noun) -> std::string& {
    return notes.append(verb).append(std::to_string(count)).append(noun).append(count == 1 ? "" : "s");
  };
  if (tally.merged > 0) {
    add_count("merged ", tally.merged, " repeated edge")
        .append(options_.simple ? "\n" : "; --multi keeps them\n");
  }
  if (tally.dropped_loops > 0) add_count("dropped ", tally.dropped_loops, " loop").append("\n");
  if (draft_.has_weights && !draft_.wants_labels()) {
    notes.append("edge weights were not used")
        .append(options_.simple ? "\n" : "; --edge-labels makes them labels\n");
  }
  if (!draft_.has_weights && options_.edge_labels && tally.edges > 0)
    notes.append("the file has no weights to use as labels\n");
  if (draft_.traits.directed && !draft_.is_directed())
    notes.append("the direction of the arcs was dropped\n");
}

}  // namespace cellsplit::io
