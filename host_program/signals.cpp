#include "signals.hpp"

#include <unistd.h>

#include <array>
#include <csignal>

namespace cellsplit::command {

std::atomic<bool> progress_is_shown = false;

namespace {

constexpr size_t kMostOpenOutputs = 8;
std::array<std::atomic<const char*>, kMostOpenOutputs> unfinished_files;

// Dying of the signal itself tells a shell loop to stop too, and a pipeline not to complain.
void clean_up_and_die(int number) {
  for (const auto& slot : unfinished_files) {
    if (const char* path = slot.load()) unlink(path);
  }
  if (progress_is_shown) {
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, kEraseLine.data(), kEraseLine.size());
  }
  std::signal(number, SIG_DFL);
  std::raise(number);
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
