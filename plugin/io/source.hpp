// Streams of bytes: files, memory, and the decoders stacked on them.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/error.hpp"
#include "common/host.hpp"
#include "watch.hpp"

namespace cellsplit::io {

// A fault in a file's content. Whoever knows the file and the line turns it into an Error.
class Fault : public Error {
 public:
  using Error::Error;
};

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void reject(const Parts&... parts) {
  try {
    fail(Status::invalid_file, parts...);
  } catch (const Error& error) {
    throw Fault(error.status(), error.what());
  }
}

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Waits for some bytes, and returns how many it stored: 0 only at the end.
  size_t read(char* to, size_t capacity);

  // Looks at the first bytes, which `read` will still deliver.
  bool starts_with(std::string_view magic);

  // How much of the underlying file has been read; negative when unknown.
  [[nodiscard]] virtual double fraction() const = 0;

 private:
  virtual size_t produce(char* to, size_t capacity) = 0;

  std::string peeked_;
};

inline std::string display_name(const std::string& path) { return path == "-" ? "standard input" : path; }

// The path "-" is standard input. The watch is polled while a pipe is silent, and must outlive the source.
std::unique_ptr<Source> open_file(const Host& host, const Watch& watch, const std::string& path);
std::unique_ptr<Source> open_memory(std::string_view bytes);

// Undoes gzip, bzip2, xz and zstd, then UTF-16, where the first bytes announce them.
std::unique_ptr<Source> decode(std::unique_ptr<Source> source);

}  // namespace cellsplit::io
