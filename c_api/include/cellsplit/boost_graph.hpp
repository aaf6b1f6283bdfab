// Refinement, canonical forms, isomorphism and groups for any Boost.Graph graph that lists its vertices and
// edges. Header-only; needs C++17.
#ifndef CELLSPLIT_BOOST_GRAPH_HPP
#define CELLSPLIT_BOOST_GRAPH_HPP

#include <array>
#include <boost/container_hash/hash.hpp>
#include <boost/graph/graph_traits.hpp>
#include <boost/property_map/property_map.hpp>
#include <boost/range/iterator_range_core.hpp>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../cellsplit.h"

namespace cellsplit::bgl {

class Error : public std::runtime_error {
 public:
  Error(cellsplit_status status, const char* message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] cellsplit_status status() const noexcept { return status_; }

 private:
  cellsplit_status status_;
};

// Throws if a call of the C API has failed.
inline void check(cellsplit_status status) {
  if (status != CELLSPLIT_OK) throw Error(status, cellsplit_last_error());
}

// Owns a handle of the C API.
template <class T, void (*Free)(T**)>
class Handle {
 public:
  template <class Init, class... Arguments>
  Handle(Init init, Arguments... arguments) {
    T* made = nullptr;
    check(init(&made, arguments...));
    pointer_.reset(made);
  }

  [[nodiscard]] T* get() const noexcept { return pointer_.get(); }

 private:
  struct Deleter {
    void operator()(T* pointer) const noexcept { Free(&pointer); }
  };
  std::unique_ptr<T, Deleter> pointer_;
};

// Stands for a property map that is not given.
struct NoMap {};

namespace detail {

// The C API's option structs read zero as the default.
template <class Struct>
Struct sized(Struct value = {}) {
  value.size = sizeof value;
  return value;
}

// Equal values, and only those, give equal words.
template <class Value>
uint64_t word_of(Value value) {
  if constexpr (std::is_same_v<Value, float> || std::is_same_v<Value, double>) {
    if (std::isnan(value)) throw Error(CELLSPLIT_INVALID_GRAPH, "a color or an edge label is NaN");
    const double number = value == 0 ? 0.0 : value;  // -0 is 0
    uint64_t word = 0;
    std::memcpy(&word, &number, sizeof word);
    return word;
  } else {
    static_assert((std::is_integral_v<Value> || std::is_enum_v<Value>) && sizeof(Value) <= sizeof(uint64_t),
                  "colors and edge labels must be integers, enumerations, floats or doubles");
    return static_cast<uint64_t>(value);
  }
}

template <class Map, class Key>
uint64_t word_at(const Map& map, const Key& key) {
  return word_of<std::remove_cv_t<typename boost::property_traits<Map>::value_type>>(get(map, key));
}

}  // namespace detail

class Context : public Handle<cellsplit_context, cellsplit_context_free> {
 public:
  explicit Context(cellsplit_context_options options = {})
      : Handle(cellsplit_context_init, &(options = detail::sized(options))) {}
};

// Numbers a graph's vertices in the order in which it lists them, so it needs no vertex_index property.
template <class Vertex>
class Numbering {
 public:
  template <class Graph>
  explicit Numbering(const Graph& graph) {
    bool is_identity = std::is_integral_v<Vertex>;
    for (const Vertex& vertex : boost::make_iterator_range(vertices(graph))) {
      if (vertices_.size() == INT_MAX)
        throw Error(CELLSPLIT_LIMIT_EXCEEDED, "the graph has 2^31 vertices or more");
      if constexpr (std::is_integral_v<Vertex>)
        is_identity &= static_cast<size_t>(vertex) == vertices_.size();
      vertices_.push_back(vertex);
    }
    if (is_identity) return;
    numbers_.reserve(vertices_.size());
    for (int number = 0; number < size(); ++number) numbers_.emplace(vertices_[number], number);
  }

  [[nodiscard]] int size() const noexcept { return static_cast<int>(vertices_.size()); }
  [[nodiscard]] const Vertex& vertex(int number) const { return vertices_[number]; }

  [[nodiscard]] int number(const Vertex& vertex) const {
    if constexpr (std::is_integral_v<Vertex>) {
      if (numbers_.empty() && static_cast<size_t>(vertex) < vertices_.size()) return static_cast<int>(vertex);
    }
    const auto found = numbers_.find(vertex);
    if (found == numbers_.end()) throw Error(CELLSPLIT_INVALID_ARGUMENT, "the vertex is not in the graph");
    return found->second;
  }

 private:
  std::vector<Vertex> vertices_;
  std::unordered_map<Vertex, int, boost::hash<Vertex>> numbers_;  // empty if each vertex is its own number
};

// A copy of a graph, with vertex colors and edge labels, in the layout of the C API.
template <class Vertex>
class Snapshot {
 public:
  template <class Graph, class ColorMap = NoMap, class LabelMap = NoMap>
  explicit Snapshot(const Graph& graph, const ColorMap& colors = {}, const LabelMap& labels = {})
      : numbering_(std::make_shared<Numbering<Vertex>>(graph)),
        directed_(boost::is_directed(graph)),
        starts_(size_t{2} + numbering_->size()) {
    // Counts go two places to the right, and filling the rows moves their starts to where they belong.
    for_each_arc(graph, [&](size_t from, int /*to*/, const auto& /*edge*/) { ++starts_[from + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    constexpr bool kHasLabels = !std::is_same_v<LabelMap, NoMap>;
    neighbors_.resize(starts_.back());
    labels_.resize(kHasLabels ? starts_.back() : 0);
    for_each_arc(graph, [&](size_t from, int to, [[maybe_unused]] const auto& edge) {
      const size_t arc = starts_[from + 1]++;
      neighbors_[arc] = to;
      if constexpr (kHasLabels) labels_[arc] = detail::word_at(labels, edge);
    });
    if constexpr (!std::is_same_v<ColorMap, NoMap>) {
      for (int v = 0; v < numbering_->size(); ++v)
        colors_.push_back(detail::word_at(colors, numbering_->vertex(v)));
    }
  }

  [[nodiscard]] const std::shared_ptr<const Numbering<Vertex>>& numbering() const noexcept {
    return numbering_;
  }

  // Valid as long as this snapshot.
  [[nodiscard]] cellsplit_graph_view view() const noexcept {
    auto result = detail::sized<cellsplit_graph_view>();
    result.vertices = numbering_->size();
    result.directed = directed_ ? 1 : 0;
    result.starts = starts_.data();
    result.neighbors = neighbors_.data();
    result.labels = labels_.empty() ? nullptr : labels_.data();
    result.colors = colors_.empty() ? nullptr : colors_.data();
    return result;
  }

 private:
  template <class Graph, class Visit>
  void for_each_arc(const Graph& graph, const Visit& visit) const {
    for (const auto& edge : boost::make_iterator_range(edges(graph))) {
      const int tail = numbering_->number(source(edge, graph));
      const int head = numbering_->number(target(edge, graph));
      visit(tail, head, edge);
      if (!directed_ && tail != head) visit(head, tail, edge);
    }
  }

  std::shared_ptr<const Numbering<Vertex>> numbering_;
  bool directed_;
  std::vector<size_t> starts_;
  std::vector<int> neighbors_;
  std::vector<uint64_t> labels_;
  std::vector<uint64_t> colors_;
};

template <class Graph, class... Maps>
Snapshot(const Graph&, const Maps&...) -> Snapshot<typename boost::graph_traits<Graph>::vertex_descriptor>;

namespace detail {

// Lets every function take a graph or a snapshot.
template <class Vertex>
const Snapshot<Vertex>& snapshot_of(const Snapshot<Vertex>& snapshot) {
  return snapshot;  // NOLINT(bugprone-return-const-ref-from-parameter): callers pass their own parameter
}

template <class Graph>
auto snapshot_of(const Graph& graph) {
  return Snapshot(graph);
}

template <class Vertex>
Handle<cellsplit_graph, cellsplit_graph_free> handle_of(Context& context, const Snapshot<Vertex>& snapshot) {
  const cellsplit_graph_view view = snapshot.view();
  return {cellsplit_graph_init, context.get(), &view};
}

}  // namespace detail

// Writes the number of each vertex's cell, counted from 0 in an order that depends only on structure, colors
// and labels. `graph` is a graph or a Snapshot. The options' `size`, `from_colors` and `cells` are set here.
template <class Graph, class CellMap>
cellsplit_refine_stats refine(Context& context, const Graph& graph, CellMap cell_map,
                              cellsplit_refine_options options = {}) {
  const auto& snapshot = detail::snapshot_of(graph);
  const auto handle = detail::handle_of(context, snapshot);
  const auto& numbering = *snapshot.numbering();
  std::vector<int> cells(numbering.size());
  options = detail::sized(options);
  options.from_colors = 1;
  options.cells = cells.data();
  auto stats = detail::sized<cellsplit_refine_stats>();
  check(cellsplit_refine(handle.get(), nullptr, nullptr, &options, &stats));
  for (int v = 0; v < numbering.size(); ++v) put(cell_map, numbering.vertex(v), cells[v]);
  return stats;
}

// A vertex invariant as boost::isomorphism takes it. Copies are cheap and share their data.
template <class Vertex>
class VertexInvariant {
 public:
  using argument_type = Vertex;
  using result_type = size_t;

  VertexInvariant(std::shared_ptr<const Numbering<Vertex>> numbering, std::shared_ptr<const int> cells,
                  int cell_count)
      : numbering_(std::move(numbering)), cells_(std::move(cells)), cell_count_(cell_count) {}

  size_t operator()(const Vertex& vertex) const { return cells_.get()[numbering_->number(vertex)]; }

  // One more than the largest value in either graph.
  [[nodiscard]] size_t max() const noexcept { return cell_count_; }

 private:
  std::shared_ptr<const Numbering<Vertex>> numbering_;
  std::shared_ptr<const int> cells_;
  int cell_count_;
};

// Refines two graphs or Snapshots together, and returns a VertexInvariant for each. An isomorphism can only
// map a vertex to one of the same value.
template <class First, class Second>
auto vertex_invariants(Context& context, const First& first, const Second& second,
                       cellsplit_refine_options options = {}) {
  const auto& one = detail::snapshot_of(first);
  const auto& other = detail::snapshot_of(second);
  const std::array<cellsplit_graph_view, 2> views = {one.view(), other.view()};
  const auto cells =
      std::make_shared<std::vector<int>>(static_cast<size_t>(views[0].vertices) + views[1].vertices);
  options = detail::sized(options);
  auto stats = detail::sized<cellsplit_refine_stats>();
  check(cellsplit_refine_batch(context.get(), views.data(), views.size(), cells->data(), &options, &stats));
  const auto cells_from = [&](int start) { return std::shared_ptr<const int>(cells, cells->data() + start); };
  return std::pair(VertexInvariant(one.numbering(), cells_from(0), stats.cells),
                   VertexInvariant(other.numbering(), cells_from(views[0].vertices), stats.cells));
}

// Writes each vertex's number in the canonical graph, unless `number_map` is a NoMap, and returns the hash
// of that graph as text. The watch's `size` is set here, as in the calls below.
template <class Graph, class NumberMap = NoMap>
std::string canonize(Context& context, const Graph& graph, [[maybe_unused]] NumberMap number_map = {},
                     cellsplit_watch watch = {}) {
  const auto& snapshot = detail::snapshot_of(graph);
  const cellsplit_graph_view view = snapshot.view();
  const Handle<cellsplit_canon, cellsplit_canon_free> canon(cellsplit_canon_init, context.get());
  watch = detail::sized(watch);
  auto form = detail::sized<cellsplit_form>();
  check(cellsplit_canonize_view(canon.get(), &view, &watch, &form));
  cellsplit_hash hash{};
  check(cellsplit_canon_hash(canon.get(), &hash));
  std::array<char, CELLSPLIT_HASH_TEXT_SIZE> text{};
  check(cellsplit_hash_text(&hash, text.data()));
  if constexpr (!std::is_same_v<NumberMap, NoMap>) {
    for (int i = 0; i < view.vertices; ++i) put(number_map, snapshot.numbering()->vertex(form.lab[i]), i);
  }
  return text.data();
}

// If the graphs are isomorphic, writes the vertex of `second` that each vertex of `first` corresponds to,
// unless `image_map` is a NoMap. Running out of time throws.
template <class First, class Second, class ImageMap = NoMap>
bool isomorphism(Context& context, const First& first, const Second& second,
                 [[maybe_unused]] ImageMap image_map = {}, cellsplit_watch watch = {}) {
  const auto& one = detail::snapshot_of(first);
  const auto& other = detail::snapshot_of(second);
  std::vector<int> images(one.numbering()->size());
  watch = detail::sized(watch);
  int isomorphic = 0;
  check(cellsplit_isomorphism(detail::handle_of(context, one).get(), detail::handle_of(context, other).get(),
                              &watch, &isomorphic, images.data()));
  if (isomorphic == 0) return false;
  if constexpr (!std::is_same_v<ImageMap, NoMap>) {
    for (int v = 0; v < one.numbering()->size(); ++v)
      put(image_map, one.numbering()->vertex(v), other.numbering()->vertex(images[v]));
  }
  return true;
}

// The automorphism group of a graph, in terms of its vertex descriptors.
template <class Vertex>
class Group {
 public:
  Group(Context& context, const Snapshot<Vertex>& snapshot, const cellsplit_watch& watch)
      : numbering_(snapshot.numbering()),
        handle_(cellsplit_group_init, detail::handle_of(context, snapshot).get(), &watch) {
    check(cellsplit_group_get(handle_.get(), &view_));
  }

  // Exact, in decimal.
  [[nodiscard]] std::string order() const {
    const char* decimal = nullptr;
    check(cellsplit_group_order(handle_.get(), &decimal));
    return decimal;
  }

  [[nodiscard]] double log10_order() const noexcept { return view_.log10_order; }
  [[nodiscard]] int orbit_count() const noexcept { return view_.orbit_count; }
  [[nodiscard]] size_t generator_count() const noexcept { return view_.generator_count; }

  // The member of the vertex's orbit that the graph lists first.
  [[nodiscard]] Vertex representative(const Vertex& vertex) const {
    return numbering_->vertex(view_.orbits[numbering_->number(vertex)]);
  }

  // Each vertex that the generator moves, with its image.
  [[nodiscard]] std::vector<std::pair<Vertex, Vertex>> generator(size_t index) const {
    if (index >= generator_count()) throw Error(CELLSPLIT_INVALID_ARGUMENT, "there is no such generator");
    std::vector<std::pair<Vertex, Vertex>> moves;
    for (size_t i = view_.generator_starts[index]; i < view_.generator_starts[index + 1]; ++i)
      moves.emplace_back(numbering_->vertex(view_.points[i]), numbering_->vertex(view_.images[i]));
    return moves;
  }

 private:
  std::shared_ptr<const Numbering<Vertex>> numbering_;
  Handle<cellsplit_group, cellsplit_group_free> handle_;
  cellsplit_group_view view_ = detail::sized<cellsplit_group_view>();
};

template <class Graph>
auto automorphisms(Context& context, const Graph& graph, cellsplit_watch watch = {}) {
  return Group(context, detail::snapshot_of(graph), detail::sized(watch));
}

}  // namespace cellsplit::bgl

#endif
