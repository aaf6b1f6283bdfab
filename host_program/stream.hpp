// Runs a job on every graph of a file: small graphs side by side, a large one on the session's context.
#pragma once

#include <functional>
#include <memory>

#include "graph_input.hpp"

namespace cellsplit::command {

// What a job may use while it computes, on whichever thread that is.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  [[nodiscard]] virtual cellsplit_context* context() const = 0;

  // For the next library call. Throws when no time is left.
  virtual const cellsplit_watch* watch() = 0;
};

// A stream has several jobs, each of which takes one batch of graphs after another.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  // Works on the input's current graph, and keeps the results. Other jobs run at the same time.
  virtual void compute(GraphInput& input) = 0;

  // Writes out what has been kept. Batches are delivered one at a time, in the order of the file.
  virtual void deliver() = 0;
};

// Goes from the input's current graph to its last. If a graph fails, all before it are delivered.
void run_stream(Session& session, GraphInput& input,
                const std::function<std::unique_ptr<Job>(Worker&)>& make_job);

}  // namespace cellsplit::command
