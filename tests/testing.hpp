// What every test file includes: Catch2, the support library, back ends and visible skips.
#pragma once

#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/device_array.hpp"
#include "support/families.hpp"
#include "support/handles.hpp"
#include "support/partition.hpp"
#include "support/paths.hpp"
#include "support/random.hpp"
#include "support/test_graph.hpp"

namespace cellsplit::test {

// Lists the running test as skipped. The caller leaves out the part that cannot run.
void skip(const std::string& reason);

// Without a GPU, skips (or fails, with CELLSPLIT_REQUIRE_GPU=1):  if (!gpu_or_skip()) return;
[[nodiscard]] bool gpu_or_skip();

// A file below the folder that CELLSPLIT_GRAPHS names. Skips without that setting.
[[nodiscard]] std::optional<std::filesystem::path> public_graph_or_skip(const std::string& name);

struct Backend {
  std::string name;
  cellsplit_backend kind = CELLSPLIT_CPU;
  int threads = 0;
  int grain = 0;

  [[nodiscard]] bool is_cuda() const { return kind == CELLSPLIT_CUDA; }

  // A new context. Starting the device takes some 20 ms, so make it outside loops.
  [[nodiscard]] Context context(const cellsplit_tuning& tuning = {}) const;

  // Replaces the context's tuning, but keeps this back end's grain unless `tuning` has its own.
  void retune(const Context& context, cellsplit_tuning tuning) const;
};

// One CPU thread, several threads on tiny chunks, auto, and cuda (skipped without a GPU).
[[nodiscard]] std::vector<Backend> backends();

// Runs `body` in one Catch2 section per back end, so the code around the call runs once for each.
void on_every_backend(const std::function<void(const Backend&)>& body);

// Checks a call's status, and that its message holds each of `words`.
void check_failure(cellsplit_status status, cellsplit_status expected,
                   const std::vector<std::string>& words = {});

}  // namespace cellsplit::test
