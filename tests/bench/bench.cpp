#include "bench/bench.hpp"

#include <algorithm>
#include <chrono>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <vector>

#include "support/handles.hpp"

namespace cellsplit::test {
namespace {

constexpr double kRepeatSeconds = 0.1;
constexpr double kSlowPeerSeconds = 0.25;
constexpr size_t kMaxRuns = 1001;

double time_once(const Step& run, const Step& reset) {
  if (reset) reset();
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double warm_median(const Step& run, const Step& reset) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>(kRepeatSeconds);
  std::vector<double> times;
  while (times.size() % 2 == 0 || (times.size() < kMaxRuns && std::chrono::steady_clock::now() < deadline)) {
    times.push_back(time_once(run, reset));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::string three_digits(double value) {
  std::ostringstream text;
  if (value >= 100) {
    text << std::fixed << std::setprecision(0) << value;
  } else {
    text << std::setprecision(3) << value;
  }
  return text.str();
}

std::string time_text(double seconds) {
  if (seconds <= 0) return "";
  if (seconds < 1e-3) return three_digits(seconds * 1e6) + " µs";
  return seconds < 1 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds) + " s";
}

std::string ratio_text(double ratio) { return ratio > 0 ? three_digits(ratio) + "×" : ""; }

}  // namespace

bool Bench::wants_on_gpu(const std::string& work) {
  if (!wants(work)) return false;
  if (!has_gpu()) skip(work, "no GPU");
  return has_gpu();
}

void Bench::report(const Result& result) {
  const double ratio = result.peer_seconds / result.seconds;
  const bool missed = ratio < result.target.must;
  ++measured_;
  missed_ += missed ? 1 : 0;
  wrong_ += result.agrees ? 0 : 1;
  print_row(result.work + " | " + time_text(result.seconds) + " | " + result.peer + " | " +
            time_text(result.peer_seconds) + " | " + ratio_text(ratio) + " | " +
            ratio_text(result.target.must) + (missed ? " **missed**" : "") + " | " +
            ratio_text(result.target.aim) + " | " + (result.agrees ? "" : "**WRONG ANSWER** ") +
            result.notes);
}

void Bench::skip(const std::string& work, const std::string& reason) {
  ++skipped_;
  print_row(work + " | skipped | | | | | | " + reason);
}

void Bench::print_row(const std::string& cells) {
  if (!pending_title_.empty()) {
    std::cout << "\n## " << std::exchange(pending_title_, "") << "\n\n"
              << "| Work | cellsplit | Peer | Peer's time | Ratio | Must | Aim | Notes |\n"
              << "|---|--:|---|--:|--:|--:|--:|---|\n";
  }
  std::cout << "| " << cells << " |\n" << std::flush;
}

void Bench::print_summary() const {
  std::cout << '\n'
            << measured_ << " measured, " << missed_ << " below their target, " << wrong_ << " wrong, "
            << skipped_ << " skipped\n";
}

double median_seconds(const Step& run, const Step& reset) {
  time_once(run, reset);
  return warm_median(run, reset);
}

double peer_seconds(const Step& run, const Step& reset) {
  const double first = time_once(run, reset);
  return first > kSlowPeerSeconds ? first : warm_median(run, reset);
}

std::string short_count(int64_t count) {
  if (count > 0 && count % 1'000'000 == 0) return std::to_string(count / 1'000'000) + "M";
  if (count > 0 && count % 1000 == 0) return std::to_string(count / 1000) + "k";
  return std::to_string(count);
}

std::map<std::string, Suite::Body>& Suite::all() {
  static std::map<std::string, Body> suites;
  return suites;
}

}  // namespace cellsplit::test
