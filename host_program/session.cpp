#include "session.hpp"

#include <unistd.h>

#include <cstdio>

namespace cellsplit::command {
namespace {

constexpr int kMostThreads = 1024;
constexpr double kLongestTimeLimit = 1e9;
constexpr int kMostNotes = 20;

Context make_context(const CommonOptions& common) {
  const auto options =
      sized<cellsplit_context_options>({.backend = common.backend, .threads = common.threads});
  return Context(cellsplit_context_init, &options);
}

}  // namespace

void CommonOptions::declare(Arguments args) {
  args.flag("--json", json, "Print one JSON object for each result");
  args.choice("--backend", backend,
              {{"auto", CELLSPLIT_AUTO}, {"cpu", CELLSPLIT_CPU}, {"cuda", CELLSPLIT_CUDA}},
              "Where to compute; auto takes the faster one");
  args.option("--threads", "N", threads, "CPU threads; all cores by default").range(0, kMostThreads);
  args.option("--time-limit", "SECONDS", time_limit, "Stop with status 3 after this long; 0 is no limit")
      .range(0, kLongestTimeLimit);
}

std::string Timing::text() const {
  char text[64];
  std::snprintf(text, sizeof text, seconds < 1 ? "%s, %.2f ms" : "%s, %.2f s", backend,
                seconds < 1 ? 1000 * seconds : seconds);
  return text;
}

std::string Timing::json_line(Json result) const {
  return result.set("backend", backend).set("seconds", seconds).text() + '\n';
}

cellsplit_counters counters_of(const cellsplit_context* context) {
  auto counters = sized<cellsplit_counters>();
  check(cellsplit_context_counters(context, &counters));
  return counters;
}

Session::Session(const CommonOptions& options)
    : options_(options), context_(make_context(options)), out_is_terminal_(isatty(STDOUT_FILENO) != 0) {
  watch_ = sized<cellsplit_watch>({.user = &progress_});
  if (progress_.is_enabled()) {
    watch_.progress = [](void* progress, const char* stage, double fraction) {
      static_cast<Progress*>(progress)->show(stage, fraction);
      return 0;
    };
  }
}

double Session::time_left() const {
  if (options_.time_limit <= 0) return 0;
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
  if (elapsed.count() >= options_.time_limit) throw Failure("the time limit ran out", CELLSPLIT_TIME_LIMIT);
  return options_.time_limit - elapsed.count();
}

const cellsplit_watch* Session::watch() {
  watch_.time_limit = time_left();
  return watch_.time_limit > 0 || watch_.progress != nullptr ? &watch_ : nullptr;
}

void Session::end_result() {
  if (out_is_terminal_) out_.flush();
}

void Session::print(Json result, const Timing& timing) {
  out_ << timing.json_line(std::move(result));
  end_result();
}

void Session::note(std::string_view lines) {
  for_each_line(lines, [&](std::string_view line) {
    if (notes_ > kMostNotes) return;
    if (++notes_ > kMostNotes) line = "further notes are left out";
    Progress::erase();
    std::fprintf(stderr, "cellsplit: note: %.*s\n", static_cast<int>(line.size()), line.data());
  });
}

}  // namespace cellsplit::command
