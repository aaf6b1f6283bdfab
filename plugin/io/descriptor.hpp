#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "common/error.hpp"

namespace cellsplit::io {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  // Returns false if closing the old file failed.
  bool reset(int number = -1) {
    const int old = std::exchange(number_, number);
    return old < 0 || close(old) == 0;
  }

 private:
  int number_;
};

[[noreturn]] inline void fail_with_errno(const char* action, const std::string& name) {
  const int code = errno;
  fail(Status::io_error, "cannot ", action, " ", name, ": ", std::generic_category().message(code));
}

}  // namespace cellsplit::io
