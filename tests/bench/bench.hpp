// What a benchmark suite uses: registration, timing and the result table.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>

namespace cellsplit::test {

// How many times faster than the peer we have to be, and would like to be. Zero is no target.
struct Target {
  double must = 0;
  double aim = 0;
};

struct Result {
  std::string work;
  double seconds = 0;
  std::string peer;
  double peer_seconds = 0;
  Target target;
  bool agrees = false;  // whether our answer was checked and found right
  std::string notes;
};

// One run of the program: its settings, and the Markdown tables that it prints.
class Bench {
 public:
  Bench(uint64_t seed, std::string only) : seed_(seed), only_(std::move(only)) {}

  [[nodiscard]] uint64_t seed() const { return seed_; }

  // Whether --only selects this row. Ask before making its input.
  [[nodiscard]] bool wants(const std::string& work) const { return work.find(only_) != std::string::npos; }

  // The same for a row that needs a GPU; without one, it prints the row as skipped.
  [[nodiscard]] bool wants_on_gpu(const std::string& work);

  void report(const Result& result);
  void skip(const std::string& work, const std::string& reason);

  void start_table(const std::string& title) { pending_title_ = title; }
  void print_summary() const;
  [[nodiscard]] bool all_agree() const { return wrong_ == 0; }

 private:
  void print_row(const std::string& cells);

  uint64_t seed_;
  std::string only_;
  std::string pending_title_;  // printed with the first row, so that --only leaves no empty tables
  int measured_ = 0, missed_ = 0, wrong_ = 0, skipped_ = 0;
};

using Step = std::function<void()>;

// The median time of `run` after a first run that warms up. `reset` runs, untimed, before each.
// Runs repeat for about a tenth of a second, so slow work is timed once.
double median_seconds(const Step& run, const Step& reset = {});

// The same for a peer, except that a first run of over a quarter of a second is taken as it is.
double peer_seconds(const Step& run, const Step& reset = {});

// Such as "100", "10k" and "8M".
std::string short_count(int64_t count);

// Registers a suite from its own file:  const Suite kSuite("refine", run_refine);
struct Suite {
  using Body = void (*)(Bench&);

  Suite(const char* name, Body body) noexcept { all()[name] = body; }

  static std::map<std::string, Body>& all();
};

}  // namespace cellsplit::test
