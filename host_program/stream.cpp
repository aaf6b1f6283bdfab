#include "stream.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>

namespace cellsplit::command {
namespace {

using MakeJob = std::function<std::unique_ptr<Job>(Worker&)>;
using Clock = std::chrono::steady_clock;

// Batches grow while they are quick, so that hard graphs spread over the threads and easy ones cost little
// to hand over.
constexpr size_t kSmallestBatch = 64;
constexpr size_t kLargestBatch = size_t{64} << 10;
constexpr std::chrono::milliseconds kBatchTime{4};

// Spare lanes keep the threads busy while a slow batch holds up those after it.
constexpr size_t kLanesPerThread = 4;

class SessionWorker final : public Worker {
 public:
  explicit SessionWorker(Session& session) : session_(session) {}
  [[nodiscard]] cellsplit_context* context() const override { return session_.context(); }
  const cellsplit_watch* watch() override { return session_.watch(); }

 private:
  Session& session_;
};

// Carries one batch at a time through the pipeline. Lanes are written for each graph, so they must not share
// cache lines.
class alignas(128) Lane final : public Worker {
 public:
  Lane(const Session& session, std::atomic<bool>& stopped, const MakeJob& make_job)
      : session_(session),
        context_(session.options().backend == CELLSPLIT_CUDA ? Context() : one_thread_context()),
        watch_(sized<cellsplit_watch>({.progress = is_stopped, .user = &stopped})),
        job_(make_job(*this)) {}

  [[nodiscard]] cellsplit_context* context() const override {
    return context_ != nullptr ? context_ : session_.context();
  }

  const cellsplit_watch* watch() override {
    watch_.time_limit = session_.time_left();
    return &watch_;
  }

  // Returns false if no batch is next. A failure waits for its turn, like a batch.
  bool load(const std::function<std::optional<GraphInput>()>& split) {
    try {
      batch_ = split();
      return batch_.has_value();
    } catch (...) {
      failure_ = std::current_exception();
      return true;
    }
  }

  void compute() {
    const Clock::time_point start = Clock::now();
    try {
      while (batch_ && batch_->next()) {
        if (*batch_->record().notes != '\0') notes_ += batch_->record().notes;
        job_->compute(*batch_);
      }
    } catch (...) {
      failure_ = std::current_exception();
    }
    batch_.reset();
    was_quick_ = Clock::now() - start < kBatchTime;
  }

  void deliver(Session& session) {
    session.note(std::exchange(notes_, {}));
    job_->deliver();
    if (failure_) std::rethrow_exception(failure_);
  }

  [[nodiscard]] bool has_failed() const { return failure_ != nullptr; }
  [[nodiscard]] bool was_quick() const { return was_quick_; }

 private:
  static Context one_thread_context() {
    const auto options = sized<cellsplit_context_options>({.backend = CELLSPLIT_CPU, .threads = 1});
    return Context(cellsplit_context_init, &options);
  }

  static int is_stopped(void* stopped, const char* /*stage*/, double /*fraction*/) {
    return *static_cast<std::atomic<bool>*>(stopped) ? 1 : 0;
  }

  const Session& session_;
  Context context_;  // none if the work must run on the session's device
  cellsplit_watch watch_;
  std::unique_ptr<Job> job_;
  std::optional<GraphInput> batch_;
  std::string notes_;
  std::exception_ptr failure_;
  bool was_quick_ = false;
};

class Pipeline {
 public:
  Pipeline(Session& session, GraphInput& input, const MakeJob& make_job)
      : session_(session), input_(input), make_job_(make_job), threads_(thread_count(session.options())) {}

  // Works through batches until the file ends, or has a graph that must be read in place.
  void run() {
    Lane* first = load();
    if (first == nullptr) return;
    if (threads_ > 1) return run_on_threads(first);
    for (Lane* lane = first; lane != nullptr; lane = load()) {
      lane->compute();
      deliver(*lane);
    }
  }

 private:
  // There is only one device, and so one lane for it.
  static int thread_count(const CommonOptions& options) {
    if (options.backend == CELLSPLIT_CUDA) return 1;
    const int cores = tbb::this_task_arena::max_concurrency();
    return options.threads > 0 ? std::min(options.threads, cores) : cores;
  }

  [[nodiscard]] size_t lane_count() const { return threads_ > 1 ? kLanesPerThread * threads_ : 1; }

  void run_on_threads(Lane* first) {
    const auto load_stage = [&](tbb::flow_control& control) {
      Lane* lane = first != nullptr ? std::exchange(first, nullptr) : load();
      if (lane == nullptr) control.stop();
      return lane;
    };
    const auto compute_stage = [](Lane* lane) {
      lane->compute();
      return lane;
    };
    const auto deliver_stage = [&](Lane* lane) { deliver(*lane); };
    if (!arena_.is_active()) arena_.initialize(threads_);
    arena_.execute([&] {
      tbb::parallel_pipeline(
          lane_count(), tbb::make_filter<void, Lane*>(tbb::filter_mode::serial_in_order, load_stage) &
                            tbb::make_filter<Lane*, Lane*>(tbb::filter_mode::parallel, compute_stage) &
                            tbb::make_filter<Lane*, void>(tbb::filter_mode::serial_in_order, deliver_stage));
    });
  }

  // Batches leave in order, so the lane whose turn has come is free.
  Lane* load() {
    if (reading_failed_) return nullptr;
    const size_t turn = batches_ % lane_count();
    if (turn == lanes_.size()) lanes_.emplace_back(session_, stopped_, make_job_);
    Lane& lane = lanes_[turn];
    if (!lane.load([&] { return input_.split(lane.context(), batch_bytes_, reading_watch()); }))
      return nullptr;
    reading_failed_ = lane.has_failed();
    ++batches_;
    return &lane;
  }

  // Shows the session's progress bar, and gives up on a silent pipe once a batch has failed.
  const cellsplit_watch* reading_watch() {
    shown_ = session_.watch();
    reading_watch_ = sized<cellsplit_watch>({.time_limit = session_.time_left(), .user = this});
    reading_watch_.progress = [](void* user, const char* stage, double fraction) {
      const Pipeline& self = *static_cast<Pipeline*>(user);
      if (self.shown_ != nullptr && self.shown_->progress != nullptr)
        self.shown_->progress(self.shown_->user, stage, fraction);
      return self.stopped_ ? 1 : 0;
    };
    return &reading_watch_;
  }

  void deliver(Lane& lane) {
    const size_t bytes = batch_bytes_;
    batch_bytes_ = std::clamp(lane.was_quick() ? bytes + (bytes / 4) : bytes - (bytes / 8), kSmallestBatch,
                              kLargestBatch);
    if (stopped_) return;
    try {
      lane.deliver(session_);
    } catch (...) {
      stopped_ = true;
      throw;
    }
  }

  Session& session_;
  GraphInput& input_;
  const MakeJob& make_job_;
  int threads_;
  tbb::task_arena arena_;
  std::atomic<bool> stopped_ = false;
  std::atomic<size_t> batch_bytes_ = kSmallestBatch;
  std::deque<Lane> lanes_;
  size_t batches_ = 0;
  bool reading_failed_ = false;
  const cellsplit_watch* shown_ = nullptr;
  cellsplit_watch reading_watch_{};
};

}  // namespace

void run_stream(Session& session, GraphInput& input, const MakeJob& make_job) {
  SessionWorker worker(session);
  const std::unique_ptr<Job> job = make_job(worker);
  Pipeline pipeline(session, input, make_job);
  do {
    session.note(input.record().notes);
    job->compute(input);
    job->deliver();
    pipeline.run();
  } while (input.next());
}

}  // namespace cellsplit::command
