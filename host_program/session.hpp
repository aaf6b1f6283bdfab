// What every subcommand shares: the context, the time limit, progress and standard output.
#pragma once

#include <chrono>
#include <string_view>

#include "arguments.hpp"
#include "handles.hpp"
#include "json.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace cellsplit::command {

struct CommonOptions {
  void declare(Arguments args);

  cellsplit_backend backend = CELLSPLIT_AUTO;
  int threads = 0;
  double time_limit = 0;
  bool json = false;
};

// Where some work ran, and how long it took without CUDA's start-up.
struct Timing {
  const char* backend = "cpu";
  double seconds = 0;

  // "cpu, 1.2 ms"
  [[nodiscard]] std::string text() const;

  // The result with this timing added, as a line.
  [[nodiscard]] std::string json_line(Json result) const;
};

cellsplit_counters counters_of(const cellsplit_context* context);

// Times `work`, whose last call on the context decides the back end that is reported.
template <class Work>
Timing timed(const cellsplit_context* context, const Work& work) {
  const double earlier_startup = counters_of(context).startup_seconds;
  const auto start = std::chrono::steady_clock::now();
  work();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const cellsplit_counters counters = counters_of(context);
  return {counters.last_backend == CELLSPLIT_CUDA ? "cuda" : "cpu",
          elapsed.count() - (counters.startup_seconds - earlier_startup)};
}

class Session {
 public:
  explicit Session(const CommonOptions& options);

  [[nodiscard]] const CommonOptions& options() const { return options_; }
  [[nodiscard]] cellsplit_context* context() const { return context_; }

  // For the next library call: the time that is left, and the progress bar. Throws when none is left.
  const cellsplit_watch* watch();

  // Throws when no time is left. Gives 0 without a limit. Any thread may ask.
  [[nodiscard]] double time_left() const;

  template <class Work>
  Timing timed(const Work& work) {
    return command::timed(context_, work);
  }

  // Standard output. Results should end with `end_result`.
  [[nodiscard]] Output& out() { return out_; }
  void end_result();

  // Prints one line of JSON, with the timing added.
  void print(Json result, const Timing& timing);

  // Prints lines on standard error. A flood of them is cut off.
  void note(std::string_view lines);

 private:
  CommonOptions options_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Context context_;
  Progress progress_;
  cellsplit_watch watch_{};
  Output out_{"-"};
  bool out_is_terminal_;
  int notes_ = 0;
};

// Calls visit(line) for each line of text whose lines end in '\n'; the last one need not.
template <class Visit>
void for_each_line(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    visit(line);
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
}

}  // namespace cellsplit::command
