#pragma once

#include <chrono>

namespace cellsplit::command {

// A progress bar on standard error. It appears only on a terminal, and only once the work takes a while.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  [[nodiscard]] bool is_enabled() const { return enabled_; }

  // A negative fraction is unknown.
  void show(const char* stage, double fraction);
  static void erase();

 private:
  using Clock = std::chrono::steady_clock;

  bool enabled_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_draw_ = start_ + std::chrono::milliseconds(500);
};

}  // namespace cellsplit::command
