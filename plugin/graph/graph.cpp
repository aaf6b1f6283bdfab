#include "graph/graph.hpp"

#include <utility>

#include "cpu/parallel.hpp"
#include "graph/simple_rows.hpp"

namespace cellsplit {
namespace {

constexpr double kUploadSeconds = 2e-4;
constexpr double kUploadSecondsPerArc = 3e-10;

// Below this size one thread checks a graph sooner than several, or the device.
constexpr size_t kArcsWorthThreads = size_t{1} << 18;

// Where the rows end if they have no gaps.
size_t end_of_last_row(const GraphView& view) {
  return view.starts[view.vertices - 1] + checked_degree(view, view.vertices - 1);
}

}  // namespace

Graph::Graph(std::shared_ptr<Context> context, const TaggedView& tagged)
    : context_(std::move(context)), vertices_(tagged.view.vertices), directed_(tagged.view.directed) {
  require_arrays(*context_, tagged);
  const auto& [view, memory] = tagged;
  if (view.colors != nullptr && vertices_ > 0) {
    colors_.reset(context_->host(), vertices_);
    const size_t bytes = colors_.size() * sizeof(uint64_t);
    if (memory == Memory::device) {
      context_->device().to_host({{colors_.data(), view.colors, bytes}});
    } else {
      parallel_copy(context_->host(), colors_.data(), view.colors, bytes);
    }
  }
  if (adopt_on_device(view, memory)) return;
  build_on_host(memory == Memory::device ? download_view(*context_, view).view : view);
  if (context_->backend() == Backend::cuda) folded_on_device();
}

bool Graph::adopt_on_device(const GraphView& view, Memory memory) {
  if (directed_ || view.labels != nullptr || vertices_ == 0 || !context_->device_is_open()) return false;
  const bool host_is_faster = memory == Memory::host && end_of_last_row(view) < kArcsWorthThreads;
  if (context_->backend() == Backend::automatic && host_is_faster) return false;
  try_on_device(*this, [&] { listed_on_device_ = context_->device().adopt_if_plain(view, memory); });
  if (!listed_on_device_) return false;
  arcs_ = listed_on_device_->rows().arcs;
  return true;
}

void Graph::build_on_host(const GraphView& view) {
  Host& host = context_->host();
  constexpr int kThreadsToBeatOnePass = 4;
  const bool suits_one_thread =
      vertices_ > 0 && (host.threads < kThreadsToBeatOnePass || end_of_last_row(view) < kArcsWorthThreads);
  if (SimpleRows simple; suits_one_thread && simple.adopt(host, view)) {
    arcs_ = listed_.emplace(std::move(simple.listed)).rows.arcs;
    return;
  }
  const ListedRows& listed = listed_.emplace(copy_view(host, view));
  arcs_ = listed.rows.arcs;
  if (!directed_) require_undirected(host, listed);
  if (directed_ || listed.loops > 0 || listed.has_parallel_arcs || !listed.labels.empty()) {
    folded_ = fold(host, listed, directed_);
  }
}

const ListedRows& Graph::download() {
  const Rows& resident = listed_on_device_->rows();
  ListedRows copy;
  copy.offsets.reset(context_->host(), size_t{1} + vertices_);
  copy.targets.reset(context_->host(), arcs_);
  context_->device().to_host({{copy.offsets.data(), resident.offsets, copy.offsets.size() * sizeof(size_t)},
                              {copy.targets.data(), resident.targets, arcs_ * sizeof(int)}});
  copy.rows = resident;
  copy.rows.offsets = copy.offsets.data();
  copy.rows.targets = copy.targets.data();
  return listed_.emplace(std::move(copy));
}

DeviceRows& Graph::listed_on_device() {
  if (!listed_on_device_) listed_on_device_ = context_->device().upload(listed().rows);
  return *listed_on_device_;
}

DeviceRows& Graph::folded_on_device() {
  if (!folded_) return listed_on_device();
  if (!folded_on_device_) folded_on_device_ = context_->device().upload(folded_->rows);
  return *folded_on_device_;
}

Device* Graph::device_if_worthwhile(double seconds_saved) {
  if (context_->backend() != Backend::automatic) return context_->device_if_worthwhile(seconds_saved);
  if (seconds_saved <= 0 || stays_on_host_) return nullptr;
  const bool resident = listed_on_device_ || folded_on_device_;
  const double upload_seconds =
      resident ? 0 : kUploadSeconds + (kUploadSecondsPerArc * static_cast<double>(arcs_));
  seconds_passed_up_ += seconds_saved;
  return seconds_passed_up_ > upload_seconds ? context_->device_if_worthwhile(seconds_saved) : nullptr;
}

bool Graph::retreat_to_host() {
  if (context_->backend() != Backend::automatic) return false;
  if (listed_on_device_) listed();
  listed_on_device_.reset();
  folded_on_device_.reset();
  stays_on_host_ = true;
  return true;
}

}  // namespace cellsplit
