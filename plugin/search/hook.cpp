#include "search/hook.hpp"

#include <algorithm>

#include "refine/refine.hpp"

namespace cellsplit {
namespace {

// The refiners order cells differently, so this is part of the canonical form.
constexpr int kVerticesForWholeRounds = 1 << 14;

// nauty keeps codes in a short and ends paths with 32767. The header uses 0 and 1 after a failure.
int code_of(uint64_t trace) {
  constexpr int kLowest = 2;
  constexpr int kHighest = 32766;
  return kLowest + static_cast<int>(trace % (kHighest - kLowest + 1));
}

}  // namespace

Hook::Hook(std::shared_ptr<Context> context, const TaggedView& tagged, const Watch& watch)
    : context_(std::move(context)),
      vertices_(tagged.view.vertices),
      watch_(watch),
      spare_(context_->workspace<Spare>()),
      own_(spare_.buffers ? std::move(spare_.buffers) : std::make_unique<Buffers>()) {
  Host& host = context_->host();
  require_arrays(*context_, tagged);
  for (HostArray<int>* array : {&own_->marks, &own_->lab, &own_->ptn})
    array->reset(host, size_t{2} + vertices_);
  const bool is_large = vertices_ >= kVerticesForWholeRounds;
  if (is_large || tagged.memory != Memory::host || tagged.view.colors != nullptr ||
      !own_->simple.adopt(host, tagged.view)) {
    graph_ = std::make_unique<Graph>(context_, tagged);
    // A graph that is only on the device is a simple one.
    if (graph_->is_on_host() && graph_->listed().has_parallel_arcs)
      fail(Status::invalid_graph, "the graph has parallel edges, for which nauty gives wrong groups");
    starts_with_whole_rounds_ = is_large || graph_->colors() != nullptr || graph_->loops() > 0;
  }
  if (is_large) return;  // and perhaps not on the host
  if (own_->one_word.load(rows())) {
    words_ = 1;
  } else if (own_->two_words.load(rows())) {
    words_ = 2;
  }
}

Hook::~Hook() { spare_.buffers = std::move(own_); }

Hook::Outcome Hook::refine(const Node& node) {
  const int n = vertices_;
  if (node.level < 1 || node.level - 1 > n)
    fail(Status::invalid_argument, "the level ", node.level, " is out of range for ", n, " vertices");
  if (node.active < -1 || node.active >= n)
    fail(Status::invalid_argument, "the active cell ", node.active, " is out of range for ", n, " vertices");
  if (watch_.is_set()) poll();
  const bool is_root = node.level == 1;
  if (is_root && (starts_with_whole_rounds_ || words_ == 0)) return refine_root(node);
  if (words_ == 0) return refine_below_root(node);
  const auto refine_with = [&](auto& refiner) -> Outcome {
    const auto [cells, trace] = refiner.refine(node.lab, node.ptn, node.level, is_root ? -1 : node.active);
    return {cells, code_of(trace)};
  };
  return words_ == 1 ? refine_with(own_->one_word) : refine_with(own_->two_words);
}

// The root is not mirrored, so its cells ascend by degree like nauty's own. Of two cells that are joined to
// equally many, nauty then takes the one that owes more of its joins to earlier choices.
Hook::Outcome Hook::refine_root(const Node& node) {
  const int n = vertices_;
  last_level_ = 0;
  require_each_vertex_once(node.lab);
  int* ptn = own_->ptn.data();
  std::transform(node.ptn, node.ptn + n, ptn, [&](int entry) { return entry > node.level ? 1 : 0; });
  const int cells = starts_with_whole_rounds_
                        ? cellsplit::refine(*graph_, {.lab = node.lab, .ptn = ptn, .watch = watch_}).cells
                        : refine_by_splitters(node.lab, ptn);
  for (int i = 0; i < n; ++i) node.ptn[i] = ptn[i] == 0 ? std::min(node.ptn[i], node.level) : node.ptn[i];
  if (cells < n) {
    load_mirrored(node);
    remember(node.level);
  }
  return {cells, code_of(cells)};
}

int Hook::refine_by_splitters(int* lab, int* ptn) {
  SplitterRefiner& refiner = own_->refiner;
  refiner.load(context_->host(), rows(), lab, ptn);
  const int given_cells = refiner.mark();
  refiner.activate_all();
  refiner.refine();
  std::copy_n(refiner.lab(), vertices_, lab);
  for (const auto& split : refiner.splits_since(given_cells)) ptn[split.start - 1] = 0;
  return refiner.cell_count();
}

Hook::Outcome Hook::refine_below_root(const Node& node) {
  const int n = vertices_;
  SplitterRefiner& refiner = own_->refiner;
  if (!step_down_to(node)) {
    require_each_vertex_once(node.lab);
    load_mirrored(node);
    if (node.active < 0) {
      refiner.activate_all();
    } else {
      refiner.activate(refiner.cell_of()[node.lab[node.active]]);
    }
  }
  const int given_cells = refiner.mark();
  refiner.refine();
  remember(node.level);

  std::reverse_copy(refiner.lab(), refiner.lab() + n, node.lab);
  for (const auto& split : refiner.splits_since(given_cells)) node.ptn[n - 1 - split.start] = node.level;
  return {refiner.cell_count(), code_of(refiner.trace())};
}

// Succeeds if the node is its parent with one vertex individualized, and the parent is on the trail. It is
// not after a vertex invariant has split cells.
bool Hook::step_down_to(const Node& node) {
  const int parent = node.level - 1;
  if (parent < first_level_ || parent > last_level_) return false;
  if (node.active < 0 || node.cells != own_->marks[parent] + 1 || node.ptn[node.active] != node.level)
    return false;
  SplitterRefiner& refiner = own_->refiner;
  refiner.backtrack(own_->marks[parent]);
  last_level_ = parent;
  const int vertex = node.lab[node.active];
  if (vertex < 0 || vertex >= vertices_) return false;
  const int cell = refiner.cell_of()[vertex];
  if (cell + refiner.cell_sizes()[cell] != vertices_ - node.active) return false;
  refiner.individualize(vertex);
  return true;
}

// Like require_permutation, which allocates and so is left to word the error.
void Hook::require_each_vertex_once(const int* lab) {
  HostArray<int>& seen = own_->lab;
  std::ranges::fill(seen, 0);
  for (const int vertex : std::span(lab, vertices_)) {
    if (vertex < 0 || vertex >= vertices_ || std::exchange(seen[vertex], 1) != 0)
      require_permutation(lab, vertices_);
  }
}

void Hook::load_mirrored(const Node& node) {
  const int n = vertices_;
  HostArray<int>& ptn = own_->ptn;
  for (int i = 0; i + 1 < n; ++i) ptn[n - 2 - i] = node.ptn[i] > node.level ? 1 : 0;
  std::reverse_copy(node.lab, node.lab + n, own_->lab.data());
  last_level_ = 0;
  own_->refiner.load(context_->host(), rows(), own_->lab.data(), ptn.data());
  first_level_ = node.level;
}

void Hook::remember(int level) {
  own_->marks[level] = own_->refiner.mark();
  last_level_ = level;
}

// A node of a small graph takes little longer than reading the clock.
void Hook::poll() {
  constexpr size_t kVerticesBetweenPolls = 1 << 10;
  if (work_since_poll_ == 0) watch_.poll("searching", -1);
  work_since_poll_ += vertices_;
  if (work_since_poll_ >= kVerticesBetweenPolls) work_since_poll_ = 0;
}

}  // namespace cellsplit
