// The C API with exceptions and owners.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "cellsplit.h"

namespace cellsplit::command {

class Failure : public std::runtime_error {
 public:
  explicit Failure(const std::string& message, cellsplit_status status = CELLSPLIT_INVALID_ARGUMENT)
      : std::runtime_error(message), status_(status) {}
  [[nodiscard]] cellsplit_status status() const { return status_; }

 private:
  cellsplit_status status_;
};

inline void check(cellsplit_status status) {
  if (status != CELLSPLIT_OK) throw Failure(cellsplit_last_error(), status);
}

// Fills in a struct's `size`:  sized<cellsplit_refine_options>({.from_colors = 1})
template <class Struct>
Struct sized(Struct value = {}) {
  value.size = sizeof value;
  return value;
}

// Owns what an *_init call makes, and converts to the raw pointer:  Graph graph(cellsplit_graph_init,
// context, view)
template <class T, void (*Free)(T**)>
class Handle {
 public:
  Handle() = default;

  template <class... Parameters, class... Arguments>
  explicit Handle(cellsplit_status (*init)(T**, Parameters...), const Arguments&... arguments) {
    T* made = nullptr;
    check(init(&made, arguments...));
    pointer_.reset(made);
  }

  operator T*() const { return pointer_.get(); }

 private:
  struct Deleter {
    void operator()(T* pointer) const { Free(&pointer); }
  };
  std::unique_ptr<T, Deleter> pointer_;
};

using Context = Handle<cellsplit_context, cellsplit_context_free>;
using Graph = Handle<cellsplit_graph, cellsplit_graph_free>;

inline std::string text_of(const cellsplit_hash& hash) {
  char text[CELLSPLIT_HASH_TEXT_SIZE];
  check(cellsplit_hash_text(&hash, text));
  return text;
}

}  // namespace cellsplit::command
