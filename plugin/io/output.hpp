#pragma once

#include <string>
#include <string_view>

#include "io/descriptor.hpp"

namespace cellsplit::io {

// Buffered bytes on their way to a file, to standard output, or nowhere but memory. A regular file is
// written under a temporary name, and takes its own only when committed.
class Output {
 public:
  Output() = default;
  explicit Output(const std::string& path);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  // Append to the buffer, then call `drain`.
  std::string& buffer();
  void drain() {
    constexpr size_t kFlushBytes = size_t{256} << 10;
    if (buffer_.size() >= kFlushBytes) flush();
  }

  void flush();
  void commit();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::string& temporary_path() const { return temporary_; }

 private:
  int open_temporary(const std::string& path);

  std::string name_;
  std::string target_;
  std::string temporary_;
  Descriptor file_;
  std::string buffer_;
  bool closed_ = false;  // by a commit or a failed write
};

}  // namespace cellsplit::io
