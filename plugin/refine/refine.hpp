#pragma once

#include <optional>

#include "common/refiner.hpp"
#include "graph/graph.hpp"
#include "watch.hpp"

namespace cellsplit {

// Names the method behind the hash. Whatever changes cell order or the hash's terms needs a new tag.
constexpr const char* kRefinementHashTag = "wl1";

// See cellsplit_refine_options. The arrays are checked, and all in `memory`.
struct RefineRequest {
  Memory memory = Memory::host;
  bool from_colors = false;
  int* lab = nullptr;
  int* ptn = nullptr;
  int* cells = nullptr;
  const uint64_t* colors = nullptr;
  std::optional<int> max_rounds;
  int* history = nullptr;
  bool want_hash = false;
  Watch watch;
};

struct RefineResult {
  int cells = 0;
  int rounds = 0;
  int device_rounds = 0;
  int collisions = 0;
  Hash128 hash;
};

RefineResult refine(Graph& graph, const RefineRequest& request);

bool is_equitable(Graph& graph, const PartitionInput& partition);

}  // namespace cellsplit
