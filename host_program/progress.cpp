#include "progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "signals.hpp"

namespace cellsplit::command {
namespace {

bool is_capable_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

Progress::Progress() : enabled_(is_capable_terminal()) {}

void Progress::show(const char* stage, double fraction) {
  constexpr size_t kWidth = 30;
  if (!enabled_) return;
  const Clock::time_point now = Clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds(100);
  // The bar would erase a graph as it is typed.
  if (fraction < 0 && std::string_view(stage) == "reading" && isatty(STDIN_FILENO) != 0) return;

  std::string line = std::string(kEraseLine) + stage;
  if (fraction >= 0) {
    const auto filled = static_cast<size_t>(std::min(fraction, 1.0) * kWidth);
    line += " [" + std::string(filled, '#') + std::string(kWidth - filled, '.') + "] ";
    line += std::to_string(static_cast<int>(100 * fraction)) + "%";
  }
  line +=
      "  " + std::to_string(std::chrono::duration_cast<std::chrono::seconds>(now - start_).count()) + " s";
  progress_is_shown = true;
  std::fputs(line.c_str(), stderr);
}

void Progress::erase() {
  if (progress_is_shown && progress_is_shown.exchange(false))
    std::fwrite(kEraseLine.data(), 1, kEraseLine.size(), stderr);
}

}  // namespace cellsplit::command
