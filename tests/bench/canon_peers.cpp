#include "bench/canon_peers.hpp"

#include <omp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bliss/graph.hh>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>
#include <thread>

#include "bench/bench.hpp"

#include "support/nauty_peer.hpp"

namespace cellsplit::test {
namespace {

// Leaves a peer that is nearly as fast as its rival the time for its repeated runs.
constexpr double kGraceSeconds = 0.4;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// What a child tells its parent, through shared memory.
struct Progress {
  std::atomic<double> started_at = 0;
  std::atomic<double> seconds = 0;
  GroupSummary group;  // complete once the child has exited

  void time(const Step& run) {
    started_at = now();
    seconds = peer_seconds(run);
  }
};

void run_traces(const std::vector<TestGraph>& graphs, Progress& progress) {
  const int most = std::ranges::max_element(graphs, {}, &TestGraph::vertices)->vertices;
  std::vector<int> lab(most), ptn(most), orbits(most);
  SG_DECL(canonical);
  progress.time([&] {
    progress.group = {};
    for (const TestGraph& graph : graphs) {
      sparsegraph rows = sparsegraph_of(graph);
      DEFAULTOPTIONS_TRACES(options);
      options.getcanon = TRUE;
      TracesStats stats{};
      Traces(&rows, lab.data(), ptn.data(), orbits.data(), &options, &stats, &canonical);
      progress.group.orbits += stats.numorbits;
      progress.group.log10_order += std::log10(stats.grpsize1) + stats.grpsize2;
    }
  });
}

std::unique_ptr<bliss::Graph> bliss_graph_of(const TestGraph& graph) {
  auto result = std::make_unique<bliss::Graph>(graph.vertices);
  for (int v = 0; v < graph.vertices; ++v) {
    for (const int w : graph.row(v)) {
      if (v < w) result->add_edge(v, w);
    }
  }
  return result;
}

// bliss only prints its exact order, and its approximate one overflows.
double log10_order_of(const bliss::Stats& stats) {
  char* text = nullptr;
  size_t size = 0;
  FILE* stream = open_memstream(&text, &size);
  stats.print(stream);
  std::fclose(stream);
  const std::string report(text, size - 1);
  std::free(text);
  const std::string digits = report.substr(report.rfind(' ') + 1);
  return std::log10(std::stod("0." + digits)) + static_cast<double>(digits.size());
}

void merge_orbits(void* orbits, unsigned vertices, const unsigned* automorphism) {
  for (unsigned v = 0; v < vertices; ++v) {
    if (automorphism[v] != v) static_cast<bliss::Orbit*>(orbits)->merge_orbits(v, automorphism[v]);
  }
}

// Neither making bliss's own graph nor collecting the orbits counts toward its time.
void run_bliss(const std::vector<TestGraph>& graphs, Progress& progress) {
  std::vector<std::unique_ptr<bliss::Graph>> copies;
  for (const TestGraph& graph : graphs) copies.push_back(bliss_graph_of(graph));
  bliss::Stats stats;
  progress.time([&] {
    for (const auto& copy : copies) delete copy->permute(copy->canonical_form(stats, nullptr, nullptr));
  });
  for (const auto& copy : copies) {
    bliss::Orbit orbits;
    orbits.init(copy->get_nof_vertices());
    copy->canonical_form(stats, merge_orbits, &orbits);
    progress.group.orbits += orbits.nof_orbits();
    progress.group.log10_order += log10_order_of(stats);
  }
}

[[noreturn]] void fail_with_errno(const char* call) {
  throw std::system_error(errno, std::generic_category(), call);
}

// One peer on one input.
class Runner {
 public:
  using Body = void (*)(const std::vector<TestGraph>&, Progress&);

  Runner() {
    void* page = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) fail_with_errno("mmap");
    progress_ = new (page) Progress;
  }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() { munmap(progress_, sizeof(Progress)); }

  // The child touches neither CUDA nor a thread pool, which do not survive a fork.
  void start(Body body, const std::vector<TestGraph>& graphs) {
    child_ = fork();
    if (child_ < 0) fail_with_errno("fork");
    if (child_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      body(graphs, *progress_);
    } catch (...) {
      _exit(EXIT_FAILURE);
    }
    _exit(EXIT_SUCCESS);
  }

  // Ends a child that has been on the clock for over `limit` seconds. Returns whether it still runs.
  bool poll(double limit) {
    if (child_ == 0) return false;
    const bool on_the_clock = progress_->started_at > 0 && progress_->seconds == 0;
    if (on_the_clock && now() - progress_->started_at > limit) stopped_ = kill(child_, SIGKILL) == 0;
    int status = 0;
    if (waitpid(child_, &status, WNOHANG) == 0) return true;
    child_ = 0;
    finished_ = status == 0;
    return false;
  }

  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] bool stopped() const { return stopped_; }
  [[nodiscard]] double seconds() const { return progress_->seconds; }
  [[nodiscard]] Winner as_winner(const char* name) const { return {name, seconds(), progress_->group}; }

  // How long a rival has to run before it has lost.
  [[nodiscard]] double time_to_beat() const {
    return finished_ ? std::min<double>(seconds() + kGraceSeconds, kPeerLimitSeconds) : kPeerLimitSeconds;
  }

 private:
  Progress* progress_ = nullptr;
  pid_t child_ = 0;
  bool finished_ = false;
  bool stopped_ = false;
};

struct Rivals {
  Runner traces, bliss;

  // Returns how many of the two still run.
  int poll(const Race& race) {
    const double traces_limit = race.prefers_traces ? kPeerLimitSeconds : bliss.time_to_beat();
    const double bliss_limit = race.prefers_traces && traces.finished() ? 0 : traces.time_to_beat();
    return (traces.poll(traces_limit) ? 1 : 0) + (bliss.poll(bliss_limit) ? 1 : 0);
  }

  [[nodiscard]] Winner winner(const Race& race) const {
    const bool bliss_wins =
        bliss.finished() &&
        (!traces.finished() || (!race.prefers_traces && bliss.seconds() < traces.seconds()));
    if (bliss_wins) return bliss.as_winner("bliss");
    if (traces.finished()) return traces.as_winner("Traces");
    // A peer that crashed gives no bound on its time.
    return traces.stopped() && bliss.stopped() ? Winner{} : Winner{.seconds = 0};
  }
};

}  // namespace

std::vector<Winner> run_races(const std::vector<Race>& races) {
  const int slots = std::max(2, omp_get_max_threads() / 2);
  std::vector<Rivals> rivals(races.size());
  for (size_t started = 0;;) {
    int running = 0;
    for (size_t i = 0; i < started; ++i) running += rivals[i].poll(races[i]);
    if (started == races.size() && running == 0) break;
    if (started < races.size() && running + 2 <= slots) {
      rivals[started].traces.start(run_traces, *races[started].graphs);
      rivals[started].bliss.start(run_bliss, *races[started].graphs);
      ++started;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
  std::vector<Winner> winners;
  for (size_t i = 0; i < races.size(); ++i) winners.push_back(rivals[i].winner(races[i]));
  return winners;
}

}  // namespace cellsplit::test
