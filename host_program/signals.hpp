// A fatal signal ends the command at once, whatever it is doing, but leaves no litter.
#pragma once

#include <atomic>
#include <string>

namespace cellsplit::command {

constexpr int kTimeLimitStatus = 3;

void install_signal_handlers();

// Ends the command soon after this time, even inside a call that waits or never looks at the clock.
void enforce_time_limit(double seconds);

// Set while a progress bar is on the terminal, so that a signal can erase it.
extern std::atomic<bool> progress_is_shown;
constexpr std::string_view kEraseLine = "\r\033[K";

// While this lives, a fatal signal removes the file. An empty path is none.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(const char* path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal();

 private:
  std::string path_;
  std::atomic<const char*>* slot_ = nullptr;
};

}  // namespace cellsplit::command
