// Owners for the C API's handles, and shorthands that throw when a call fails.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "cellsplit.h"

namespace cellsplit::test {

inline void ok(cellsplit_status status) {
  if (status != CELLSPLIT_OK) {
    throw std::runtime_error("status " + std::to_string(status) + ": " + cellsplit_last_error());
  }
}

// Fills in a struct's `size`:  sized<cellsplit_refine_options>({.from_colors = 1})
template <class Struct>
Struct sized(Struct value = {}) {
  value.size = sizeof value;
  return value;
}

// Converts to the raw pointer, so it can be passed to the C API as it is.
template <class T, void (*Free)(T**)>
class Handle {
 public:
  Handle() = default;
  Handle(Handle&& other) noexcept : pointer_(std::exchange(other.pointer_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(pointer_, other.pointer_);
    return *this;
  }
  ~Handle() { reset(); }

  operator T*() const { return pointer_; }
  [[nodiscard]] T* get() const { return pointer_; }
  void reset() { Free(&pointer_); }

  // The first argument of an *_init call.
  T** out() {
    reset();
    return &pointer_;
  }

 private:
  T* pointer_ = nullptr;
};

using Context = Handle<cellsplit_context, cellsplit_context_free>;
using Graph = Handle<cellsplit_graph, cellsplit_graph_free>;

inline bool has_gpu() { return cellsplit_device_count() > 0; }

inline Context make_context(cellsplit_context_options options) {
  options.size = sizeof options;
  Context context;
  ok(cellsplit_context_init(context.out(), &options));
  return context;
}

inline Context make_context(cellsplit_backend backend, int threads = 0) {
  return make_context({.backend = backend, .threads = threads});
}

inline void tune(cellsplit_context* context, cellsplit_tuning tuning) {
  tuning.size = sizeof tuning;
  ok(cellsplit_context_tune(context, &tuning));
}

inline cellsplit_counters counters_of(const cellsplit_context* context) {
  auto counters = sized<cellsplit_counters>();
  ok(cellsplit_context_counters(context, &counters));
  return counters;
}

inline Graph make_graph(cellsplit_context* context, const cellsplit_graph_view& view) {
  Graph graph;
  ok(cellsplit_graph_init(graph.out(), context, &view));
  return graph;
}

inline std::string text_of(const cellsplit_hash& hash) {
  char text[CELLSPLIT_HASH_TEXT_SIZE];
  ok(cellsplit_hash_text(&hash, text));
  return text;
}

}  // namespace cellsplit::test
