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
  if (is_large || tagged.memory != Memory::host || !own_->simple.adopt(host, tagged.view)) {
    graph_ = std::make_unique<Graph>(context_, tagged);
    // A graph that is only on the device is a simple one.
    if (graph_->is_on_host() && graph_->listed().has_parallel_arcs)
      fail(Status::invalid_graph, "the graph has parallel edges, for which nauty gives wrong groups");
    starts_with_whole_rounds_ = is_large || graph_->colors() != nullptr || graph_->loops() > 0;
  }
  fits_words_ = !is_large && WordRefiner::suits(rows());
  if (fits_words_) own_->words.load(rows());
}

Hook::~Hook() { spare_.buffers = std::move(own_); }

Hook::Outcome Hook::refine(const Node& node) {
  const int n = vertices_;
  if (node.level < 1 || node.level - 1 > n)
    fail(Status::invalid_argument, "the level ", node.level, " is out of range for ", n, " vertices");
  if (node.active < -1 || node.active >= n)
    fail(Status::invalid_argument, "the active cell ", node.active, " is out of range for ", n, " vertices");
  if (node.level == 1 && starts_with_whole_rounds_) return refine_in_whole_rounds(node);

  if (watch_.is_set()) poll();
  const int active = node.level == 1 ? -1 : node.active;
  if (!fits_words_) return refine_on_trail(node, active);
  const auto [cells, trace] = own_->words.refine(node.lab, node.ptn, node.level, active);
  return {cells, code_of(trace)};
}

Hook::Outcome Hook::refine_on_trail(const Node& node, int active) {
  const int n = vertices_;
  SplitterRefiner& refiner = own_->refiner;
  if (!step_down_to(node)) {
    load(node);
    if (active < 0) {
      refiner.activate_all();
    } else {
      refiner.activate(refiner.cell_of()[node.lab[active]]);
    }
  }
  const int given_cells = refiner.mark();
  refiner.refine();
  remember(node.level);

  std::reverse_copy(refiner.lab(), refiner.lab() + n, node.lab);
  for (const auto& split : refiner.splits_since(given_cells)) node.ptn[n - 1 - split.start] = node.level;
  return {refiner.cell_count(), code_of(refiner.trace())};
}

Hook::Outcome Hook::refine_in_whole_rounds(const Node& node) {
  const int n = vertices_;
  int* ptn = own_->ptn.data();
  std::transform(node.ptn, node.ptn + n, ptn, [&](int entry) { return entry > node.level ? 1 : 0; });
  last_level_ = 0;
  const int cells = cellsplit::refine(*graph_, {.lab = node.lab, .ptn = ptn, .watch = watch_}).cells;
  for (int i = 0; i < n; ++i) node.ptn[i] = ptn[i] == 0 ? std::min(node.ptn[i], node.level) : node.ptn[i];
  if (cells < n) {
    load(node);
    remember(node.level);
  }
  return {cells, code_of(cells)};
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

void Hook::load(const Node& node) {
  const int n = vertices_;
  // The scratch array first shows which vertices occur.
  HostArray<int>& ptn = own_->ptn;
  std::ranges::fill(ptn, 0);
  for (const int vertex : std::span(node.lab, n)) {
    if (vertex < 0 || vertex >= n || std::exchange(ptn[vertex], 1) != 0) require_permutation(node.lab, n);
  }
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
