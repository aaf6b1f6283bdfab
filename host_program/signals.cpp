#include "signals.hpp"

#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>

namespace cellsplit::command {

std::atomic<bool> progress_is_shown = false;

namespace {

constexpr size_t kMostOpenOutputs = 8;
std::array<std::atomic<const char*>, kMostOpenOutputs> unfinished_files;

void write_error(std::string_view text) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, text.data(), text.size());
}

void clean_up() {
  for (const auto& slot : unfinished_files) {
    if (const char* path = slot.load()) unlink(path);
  }
  if (progress_is_shown) write_error(kEraseLine);
}

// Dying of the signal itself tells a shell loop to stop too, and a pipeline not to complain.
void clean_up_and_die(int number) {
  clean_up();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void clean_up_and_time_out(int /*number*/) {
  clean_up();
  write_error("cellsplit: the time limit ran out\n");
  _exit(kTimeLimitStatus);
}

}  // namespace

void install_signal_handlers() {
  // nohup and background jobs ask for some signals to be ignored.
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(number, clean_up_and_die) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::signal(SIGPIPE, clean_up_and_die);
  std::signal(SIGXFSZ, SIG_IGN);  // the write fails instead, like one to a full disk
}

void enforce_time_limit(double seconds) {
  constexpr unsigned kGraceSeconds = 1;  // an orderly stop also prints the results so far
  std::signal(SIGALRM, clean_up_and_time_out);
  alarm(static_cast<unsigned>(std::ceil(seconds)) + kGraceSeconds);
}

RemovedOnSignal::RemovedOnSignal(const char* path) : path_(path) {
  for (auto& slot : unfinished_files) {
    const char* vacant = nullptr;
    if (!path_.empty() && slot_ == nullptr && slot.compare_exchange_strong(vacant, path_.c_str()))
      slot_ = &slot;
  }
}

RemovedOnSignal::~RemovedOnSignal() {
  if (slot_ != nullptr) *slot_ = nullptr;
}

}  // namespace cellsplit::command
