#include "refine/refine.hpp"

#include "cpu/parallel.hpp"
#include "digest.hpp"
#include "refine/engine.hpp"
#include "refine/policy.hpp"

namespace cellsplit {
namespace {

// Runs body(true) on the device if that pays, and else, or if its memory runs out, body(false).
template <class Body>
void on_the_faster_side(Graph& graph, const Body& body) {
  const bool device_pays =
      graph.vertices() > 0 && graph.device_if_worthwhile(seconds_saved_on_device(graph)) != nullptr;
  if (!device_pays || !try_on_device(graph, [&] { body(true); })) body(false);
}

// Most calls start from one cell in vertex order, which is quicker to recognize than to upload.
bool is_unit_partition(const Graph& graph, const PartitionInput& partition) {
  if (partition.lab == nullptr || partition.memory != Memory::host) return false;
  const size_t last = graph.vertices() - 1;
  std::atomic<bool> is_unit = partition.lab[last] == static_cast<int>(last);
  parallel_ranges(graph.context().host(), last, 2 * kLightGrain,
                  [&](size_t begin, size_t end, int /*worker*/) {
    if (!is_unit) return;
    int differs = 0;
    for (auto p = static_cast<int>(begin); p < static_cast<int>(end); ++p)
      differs |= (partition.lab[p] ^ p) | static_cast<int>(partition.ptn[p] == 0);
    if (differs != 0) is_unit = false;
  });
  return is_unit;
}

// One refinement, from the colored partition to the checked result.
class Run {
 public:
  Run(Graph& graph, const RefineRequest& request, const PartitionInput& start, const Coloring& coloring,
      bool may_use_device)
      : graph_(graph),
        request_(request),
        start_(start),
        coloring_(coloring),
        may_use_device_(may_use_device),
        tuning_(graph.context().host().tuning),
        engine_(graph.context().workspace<RefineEngine>()) {}

  RefineResult finish() {
    // No graph needs as many rounds as it has vertices.
    if (request_.max_rounds && (*request_.max_rounds < graph_.vertices() || request_.history != nullptr)) {
      while (!run_checked_rounds(*request_.max_rounds)) ++result_.collisions;
    } else {
      run_until_equitable();
    }
    result_.cells = engine_.refiner().state().cells;
    if (request_.want_hash) result_.hash = hash();
    engine_.store(
        {.lab = request_.lab, .ptn = request_.ptn, .cells = request_.cells, .memory = request_.memory});
    return result_;
  }

 private:
  // A collision can only merge cells, so one check at the end proves the result.
  void run_until_equitable() {
    load(false);
    if (engine_.is_plainly_equitable()) return;
    for (;; ++result_.collisions) {
      const Signatures signatures(result_.collisions, tuning_.signature_bits);
      while (is_active()) advance(signatures, kRoundsPerStint);
      if (engine_.is_equitable()) return;
      engine_.refiner().activate_all();
    }
  }

  // An unfinished partition is not equitable, so here each round is checked. Returns false on a collision,
  // after which all rounds must run again; narrowed signatures widen so that they get through in the end.
  bool run_checked_rounds(int limit) {
    load(true);
    const int bits = tuning_.signature_bits > 0 ? tuning_.signature_bits + result_.collisions : 0;
    const Signatures signatures(result_.collisions, bits);
    record_history(0);
    while (result_.rounds < limit && is_active()) {
      if (!advance(signatures, 1)) continue;
      if (!engine_.refiner().last_round_was_exact()) return false;
      record_history(result_.rounds);
    }
    for (int64_t round = result_.rounds + 1; request_.history != nullptr && round <= limit; ++round)
      record_history(round);
    return true;
  }

  void load(bool remember) {
    const bool on_device = may_use_device_ && !should_start_on_host(graph_);
    engine_.load(graph_, on_device && is_unit_partition(graph_, start_) ? PartitionInput{} : start_,
                 on_device, remember);
    result_.rounds = result_.device_rounds = 0;
    begin_stay();
  }

  void begin_stay() {
    const bool may_move = may_use_device_ && tuning_.handoff == Handoff::automatic;
    stint_ = may_move ? stint_before_moving(graph_, engine_.is_on_device()) : Stint{};
  }

  // Runs up to `rounds` rounds on one side, and returns whether any ran.
  bool advance(const Signatures& signatures, int64_t rounds) {
    if (stint_.patience < 0) {
      engine_.move_to_other_side();
      begin_stay();
    }
    Refiner& refiner = engine_.refiner();
    request_.watch.poll("refining", static_cast<double>(refiner.state().cells) / graph_.vertices());
    const bool alternate = may_use_device_ && tuning_.handoff == Handoff::every_round;
    const int64_t allowed = alternate ? 1 : rounds;
    stint_.rounds = allowed;
    stint_.work = engine_.is_on_device() ? kDeviceWorkPerStint : kHostWorkPerStint;
    const int splitting_rounds = refiner.advance(signatures, stint_);
    result_.rounds += splitting_rounds;
    if (engine_.is_on_device()) result_.device_rounds += splitting_rounds;
    if (alternate) stint_.patience = -1;
    return stint_.rounds < allowed;
  }

  [[nodiscard]] bool is_active() const { return engine_.refiner().state().active_vertices > 0; }

  void record_history(int64_t round) {
    if (request_.history != nullptr)
      engine_.store({.cells = request_.history + (round * graph_.vertices()), .memory = request_.memory});
  }

  // After k rounds, cells are told apart by their arcs into the cells of round k - 1, and by no others.
  Hash128 hash() {
    const Hash128 colors = coloring_sum(graph_.context().host(), graph_.vertices(), start_, coloring_);
    const bool sees_arcs = request_.max_rounds != 0;
    const Hash128 arcs =
        sees_arcs ? engine_.refiner().quotient_sum(request_.max_rounds == result_.rounds) : Hash128{};
    const Hash128 kinds = sees_arcs ? graph_.kind_digest() : Hash128{};
    const Hash128 loops = graph_.loop_digest();
    return digest({static_cast<uint64_t>(graph_.vertices()), colors.high, colors.low, loops.high, loops.low,
                   arcs.high, arcs.low, kinds.high, kinds.low});
  }

  // Stints last some milliseconds, so that the watch is polled and no kernel meets a display's watchdog.
  static constexpr int64_t kRoundsPerStint = 4096;
  static constexpr int64_t kHostWorkPerStint = int64_t{1} << 20;
  static constexpr int64_t kDeviceWorkPerStint = int64_t{1} << 29;

  Graph& graph_;
  const RefineRequest& request_;
  PartitionInput start_;
  Coloring coloring_;
  bool may_use_device_;
  Tuning tuning_;
  RefineEngine& engine_;
  Stint stint_;
  RefineResult result_;
};

}  // namespace

RefineResult refine(Graph& graph, const RefineRequest& request) {
  Context& context = graph.context();
  auto& engine = context.workspace<RefineEngine>();
  const int n = graph.vertices();
  const Coloring coloring{request.colors != nullptr && n > 0
                              ? engine.in_host_memory(request.colors, request.memory, n)
                              : graph.colors(),
                          graph.loop_classes()};
  PartitionInput start;
  if (!request.from_colors && n > 0) start = {request.lab, request.ptn, request.memory};
  if (!coloring.is_blank() || request.want_hash)
    start = engine.splitter.split(context.host(), n, engine.in_host_memory(start, n), coloring);

  RefineResult result;
  on_the_faster_side(
      graph, [&](bool on_device) { result = Run(graph, request, start, coloring, on_device).finish(); });
  return result;
}

bool is_equitable(Graph& graph, const PartitionInput& partition) {
  const int n = graph.vertices();
  if (n == 0) return true;
  auto& engine = graph.context().workspace<RefineEngine>();
  bool equitable = false;
  on_the_faster_side(graph, [&](bool on_device) {
    engine.load(graph, partition, on_device, false);
    equitable = engine.is_equitable();
  });
  const Coloring coloring{graph.colors(), graph.loop_classes()};
  if (!equitable || coloring.is_blank()) return equitable;
  const PartitionInput given = engine.in_host_memory(partition, n);
  const auto mixes_colors = [&](size_t p) {
    return given.ptn[p] != 0 && !coloring.agree(given.lab[p], given.lab[p + 1]);
  };
  return parallel_find(graph.context().host(), n - 1, kLightGrain, mixes_colors) ==
         static_cast<size_t>(n - 1);
}

}  // namespace cellsplit
