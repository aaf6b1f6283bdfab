// All graphs on 10 vertices through the command, against nauty's labelg. Reading and writing count.
#include <thread>

#include "bench/bench.hpp"
#include "command_testing.hpp"

namespace cellsplit::test {
namespace {

constexpr int kManyThreads = 16;

// Debian puts a prefix on the names of nauty's programs. Gives "" if there is none.
std::string find_nauty_program(const ScratchFolder& folder, const std::string& name) {
  for (const std::string& candidate : {"nauty-" + name, name}) {
    if (run_in(folder, "command -v " + candidate).status == 0) return candidate;
  }
  return "";
}

void run_or_throw(const ScratchFolder& folder, const std::string& script) {
  const Run run = run_in(folder, script);
  if (run.status != 0) throw std::runtime_error(script + " failed: " + run.err);
}

struct Row {
  std::string subcommand;
  int threads;
  Target target;

  [[nodiscard]] std::string work() const {
    return subcommand + ", all graphs on 10 vertices, " + std::to_string(threads) +
           (threads == 1 ? " thread" : " threads");
  }
};

void run_streams(Bench& bench) {
  std::vector<Row> rows = {
      {"canon", 1, {0.7, 1}}, {"canon", kManyThreads, {8, 14}}, {"uniq", kManyThreads, {}}};
  std::erase_if(rows, [&](const Row& row) { return !bench.wants(row.work()); });
  const ScratchFolder folder;
  const std::string geng = find_nauty_program(folder, "geng");
  const std::string labelg = find_nauty_program(folder, "labelg");
  if (rows.empty() || geng.empty() || labelg.empty()) {
    for (const Row& row : rows) bench.skip(row.work(), "nauty's geng and labelg are not on the PATH");
    return;
  }
  run_or_throw(folder, geng + " -q 10 >all.g6");
  const double labelg_seconds = peer_seconds([&] { run_or_throw(folder, labelg + " -q all.g6 >theirs.g6"); });
  // labelg's output holds the same graphs under other labelings, so it must give the same forms. uniq keeps
  // every graph only if those all differ.
  run_or_throw(folder, "cellsplit canon theirs.g6 >expected-canon; ln all.g6 expected-uniq");
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  for (const Row& row : rows) {
    const std::string command = "cellsplit " + row.subcommand + " --threads " + std::to_string(row.threads);
    const double seconds = peer_seconds([&] { run_or_throw(folder, command + " all.g6 >ours.g6"); },
                                        [&] { std::filesystem::remove(folder / "ours.g6"); });
    const bool agrees = run_in(folder, "cmp ours.g6 expected-" + row.subcommand).status == 0;
    const bool has_cores = cores >= row.threads;
    bench.report({row.work(), seconds, "labelg", labelg_seconds, has_cores ? row.target : Target{}, agrees,
                  has_cores ? "" : "only " + std::to_string(cores) + " cores"});
  }
}

const Suite kSuite("streams", run_streams);

}  // namespace
}  // namespace cellsplit::test
