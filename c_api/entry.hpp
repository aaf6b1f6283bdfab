// What every entry point does: stop exceptions, check pointers, and read or write sized structs.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>

#include "cellsplit/base.h"
#include "common/error.hpp"
#include "common/host.hpp"
#include "watch.hpp"

namespace cellsplit {

// Stores the message of the exception in flight, and returns its status.
cellsplit_status report_current_exception() noexcept;

template <class Body>
cellsplit_status guarded(const Body& body) noexcept {
  try {
    body();
    return CELLSPLIT_OK;
  } catch (...) {
    return report_current_exception();
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(Status::invalid_argument, name, " is NULL");
  return *pointer;
}

// The body of an *_init call: `make` returns the handle by value.
template <class Handle, class Make>
cellsplit_status init_handle(Handle** out, const Make& make) noexcept {
  return guarded([&] {
    required(out, "the output pointer") = nullptr;
    *out = new Handle(make());
  });
}

template <class Handle>
void free_handle(Handle** handle) noexcept {
  if (handle == nullptr) return;
  delete *handle;
  *handle = nullptr;
}

// Fails on a `size` field that no version of a struct has.
void check_struct_size(size_t size, const char* name);

// Fails if a struct from a newer header sets fields past the `known` bytes.
void check_unknown_fields(const void* given, size_t size, size_t known, const char* name);

// A copy of the caller's struct, with zeros for the fields that it lacks. NULL gives all zeros.
template <class Struct>
Struct read_struct(const Struct* given, const char* name) {
  Struct copy{};
  if (given == nullptr) return copy;
  if (given->size == sizeof copy) return *given;
  check_struct_size(given->size, name);
  check_unknown_fields(given, given->size, sizeof copy, name);
  std::memcpy(&copy, given, std::min(given->size, sizeof copy));
  return copy;
}

// Fills as much of the caller's struct as it has.
template <class Struct>
void write_struct(Struct* out, Struct value, const char* name) {
  value.size = required(out, name).size;
  if (value.size == sizeof value) {
    *out = value;
    return;
  }
  check_struct_size(value.size, name);
  std::memcpy(out, &value, std::min(value.size, sizeof value));
}

// Converts a C constant to the enumeration with the same values, which end at `last`.
template <class Enum>
Enum read_enum(int value, Enum last, const char* name) {
  if (value < 0 || value > static_cast<int>(last)) {
    fail(Status::invalid_argument, name, " is ", value, "; it must be 0 to ", static_cast<int>(last));
  }
  return static_cast<Enum>(value);
}

inline Memory read_memory(cellsplit_memory tag) { return read_enum(tag, Memory::device, "the memory tag"); }

Watch read_watch(const cellsplit_watch* watch);

cellsplit_hash make_hash(const char* tag, uint64_t high, uint64_t low);

}  // namespace cellsplit
