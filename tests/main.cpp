// The test runner: Catch2's session, plus skips that Catch2 v2 lacks and a closing count.
#define CATCH_CONFIG_RUNNER
#include <cstdlib>
#include <iostream>
#include <map>
#include <set>

#include "testing.hpp"

namespace cellsplit::test {
namespace {

struct Tally {
  bool ran = false;
  int passed = 0;
  int failed = 0;
  std::string running;
  std::set<std::string> skipped;  // tests that left out some or all of their work
  std::map<std::string, std::set<std::string>> skipped_by_reason;
};

Tally& tally() {
  static Tally instance;
  return instance;
}

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
#else
using ListenerBase = Catch::TestEventListenerBase;
#endif

class TallyListener : public ListenerBase {
 public:
  using ListenerBase::ListenerBase;

  void testCaseStarting(const Catch::TestCaseInfo& info) override {
    tally().ran = true;
    tally().running = info.name;
  }

  void testCaseEnded(const Catch::TestCaseStats& stats) override {
    if (stats.totals.assertions.failed > 0) {
      ++tally().failed;
    } else if (stats.totals.assertions.passed > 0 || !tally().skipped.contains(tally().running)) {
      ++tally().passed;
    }
  }
};

void print_tally() {
  for (const auto& [reason, names] : tally().skipped_by_reason) {
    std::cout << "Skipped, in whole or in part, because " << reason << ":\n";
    for (const std::string& name : names) std::cout << "  " << name << '\n';
  }
  std::cout << tally().passed << " passed, " << tally().failed << " failed, " << tally().skipped.size()
            << " skipped\n";
}

}  // namespace

CATCH_REGISTER_LISTENER(TallyListener)

void skip(const std::string& reason) {
  tally().skipped.insert(tally().running);
  tally().skipped_by_reason[reason].insert(tally().running);
}

bool gpu_or_skip() {
  if (has_gpu()) return true;
  const char* required = std::getenv("CELLSPLIT_REQUIRE_GPU");
  if (required != nullptr && std::string(required) == "1") {
    FAIL_CHECK("there is no GPU, but CELLSPLIT_REQUIRE_GPU=1");
  } else {
    skip("there is no GPU");
  }
  return false;
}

std::optional<std::filesystem::path> public_graph_or_skip(const std::string& name) {
  auto path = public_graph(name);
  if (!path) skip("CELLSPLIT_GRAPHS is not set");
  return path;
}

Context Backend::context(const cellsplit_tuning& tuning) const {
  Context made = make_context(kind, threads);
  // Otherwise auto would never reach the device on inputs of a test's size.
  if (kind == CELLSPLIT_AUTO && has_gpu()) ok(cellsplit_context_start_device(made));
  retune(made, tuning);
  return made;
}

void Backend::retune(const Context& context, cellsplit_tuning tuning) const {
  if (tuning.grain == 0) tuning.grain = grain;
  tune(context, tuning);
}

std::vector<Backend> backends() {
  std::vector<Backend> all = {{"cpu, 1 thread", CELLSPLIT_CPU, 1, 0},
                              {"cpu, 3 threads", CELLSPLIT_CPU, 3, 7},
                              {"auto", CELLSPLIT_AUTO, 0, 0}};
  if (gpu_or_skip()) all.push_back({"cuda", CELLSPLIT_CUDA, 0, 0});
  return all;
}

void on_every_backend(const std::function<void(const Backend&)>& body) {
  for (const Backend& backend : backends()) {
    DYNAMIC_SECTION(backend.name) { body(backend); }
  }
}

void check_failure(cellsplit_status status, cellsplit_status expected,
                   const std::vector<std::string>& words) {
  const std::string message = cellsplit_last_error();
  CAPTURE(message);
  CHECK(status == expected);
  for (const std::string& word : words) {
    CAPTURE(word);
    CHECK(message.find(word) != std::string::npos);
  }
}

}  // namespace cellsplit::test

int main(int argc, char** argv) {
  const int failures = Catch::Session().run(argc, argv);
  if (cellsplit::test::tally().ran) cellsplit::test::print_tally();
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
