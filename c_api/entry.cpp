#include "entry.hpp"

#include <cinttypes>
#include <cstdio>
#include <new>

namespace cellsplit {
namespace {

static_assert(static_cast<int>(Status::invalid_argument) == CELLSPLIT_INVALID_ARGUMENT &&
              static_cast<int>(Status::internal_error) == CELLSPLIT_INTERNAL_ERROR);

// A fixed buffer, because reporting that memory ran out must not allocate.
thread_local char last_error[2048];

cellsplit_status report(Status status, const char* message) {
  std::snprintf(last_error, sizeof last_error, "%s", message);
  return static_cast<cellsplit_status>(status);
}

}  // namespace

cellsplit_status report_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return report(Status::out_of_memory, "out of host memory");
  } catch (const std::exception& error) {
    return report(Status::internal_error, error.what());
  } catch (...) {
    return report(Status::internal_error, "an unknown exception was thrown");
  }
}

void check_struct_size(size_t size, const char* name) {
  constexpr size_t kLargestStruct = 4096;
  if (size < sizeof(size_t) || size > kLargestStruct || size % alignof(size_t) != 0) {
    fail(Status::invalid_argument, name, ".size is ", size, "; set it to the sizeof the struct");
  }
}

void check_unknown_fields(const void* given, size_t size, size_t known, const char* name) {
  const auto* bytes = static_cast<const char*>(given);
  if (size > known && std::any_of(bytes + known, bytes + size, [](char byte) { return byte != 0; })) {
    fail(Status::invalid_argument, name,
         " sets fields that version " CELLSPLIT_VERSION_TEXT " does not have");
  }
}

Watch read_watch(const cellsplit_watch* watch) {
  if (watch == nullptr) return {};
  const cellsplit_watch given = read_struct(watch, "watch");
  return {given.time_limit, given.progress, given.user};
}

cellsplit_hash make_hash(const char* tag, uint64_t high, uint64_t low) {
  cellsplit_hash hash{.high = high, .low = low};
  std::snprintf(hash.tag, sizeof hash.tag, "%s", tag);
  return hash;
}

}  // namespace cellsplit

using namespace cellsplit;

const char* cellsplit_version() { return CELLSPLIT_VERSION_TEXT; }

const char* cellsplit_last_error() { return last_error; }

cellsplit_status cellsplit_hash_text(const cellsplit_hash* hash, char* text) {
  return guarded([&] {
    const cellsplit_hash& given = required(hash, "hash");
    std::snprintf(&required(text, "text"), CELLSPLIT_HASH_TEXT_SIZE, "%.15s:%016" PRIx64 "%016" PRIx64,
                  given.tag, given.high, given.low);
  });
}
