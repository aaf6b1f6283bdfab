#pragma once

#include <chrono>

namespace cellsplit {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// The time limit and progress callback of one call.
class Watch {
 public:
  using Callback = int (*)(void* user, const char* stage, double fraction);

  Watch() = default;
  Watch(double time_limit, Callback callback, void* user);

  [[nodiscard]] bool is_set() const { return time_limit_ > 0 || callback_ != nullptr; }

  // Throws when time is up or the caller cancels. Only the calling thread may poll.
  void poll(const char* stage, double fraction) const {
    if (is_set()) check(stage, fraction);
  }

 private:
  void check(const char* stage, double fraction) const;

  double time_limit_ = 0;
  Callback callback_ = nullptr;
  void* user_ = nullptr;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace cellsplit
