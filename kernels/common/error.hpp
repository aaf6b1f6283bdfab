#pragma once

#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>

namespace cellsplit {

// The values are those of the C ABI.
enum class Status {
  invalid_argument = 1,
  invalid_graph,
  out_of_memory,
  no_device,
  device_error,
  time_limit,
  cancelled,
  io_error,
  invalid_file,
  limit_exceeded,
  internal_error,
};

class Error : public std::runtime_error {
 public:
  Error(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

// Throws an Error whose message is the parts, joined.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(Status status, const Parts&... parts) {
  std::ostringstream message;
  message.imbue(std::locale::classic());
  (message << ... << parts);
  throw Error(status, message.str());
}

}  // namespace cellsplit
