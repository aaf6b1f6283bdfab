// Brings a graph to the device, and checks it there.

#include <bit>
#include <climits>

#include "cuda/primitives.cuh"
#include "cuda/rows.cuh"

namespace cellsplit {
namespace {

struct Survey {
  int is_not_plain;
  int is_unsorted;
  int max_degree;
  int pieces;
  size_t arcs;
  uint64_t downward_arcs;
};

// Checks that the rows follow one another without gaps, and completes `offsets`.
__global__ void survey_layout(unsigned vertices, size_t* offsets, const int* degrees, Survey* survey) {
  int max_degree = 0;
  Team::of_grid().for_each(vertices, [&](unsigned v) {
    const size_t begin = offsets[v];
    const size_t end = degrees != nullptr ? begin + degrees[v] : offsets[v + 1];
    if (v + 1 == vertices) survey->arcs = offsets[vertices] = end;
    if (end - begin >= vertices || end != offsets[v + 1] || (v == 0 && begin != 0)) survey->is_not_plain = 1;
    max_degree = max(max_degree, static_cast<int>(end - begin));
  });
  if (max_degree > survey->max_degree) atomicMax(&survey->max_degree, max_degree);
}

__global__ void list_hub_pieces(RowsView rows, HubPiece* pieces, Survey* survey) {
  Team::of_grid().for_each(rows.vertices, [&](unsigned v) {
    if (!rows.is_hub(rows.degree(v))) return;
    const int count = ((rows.degree(v) - 1) / rows.piece_length) + 1;
    HubPiece* mine = pieces + atomicAdd(&survey->pieces, count);
    for (int index = 0; index < count; ++index) mine[index] = {static_cast<int>(v), index};
  });
}

__global__ void survey_arcs(RowsView rows, Survey* survey) {
  bool is_unsorted = false;
  for_each_arc(Team::of_grid(), rows, [&](int v, size_t arc, int target) {
    if (target < 0 || target >= rows.vertices || target == v) survey->is_not_plain = 1;
    is_unsorted |= arc > rows.offsets[v] && rows.targets[arc - 1] >= target;
  });
  if (is_unsorted) survey->is_unsorted = 1;
}

// Finds the mirror of each arc to a lower vertex, and any repeat. The rows are sorted.
__global__ void survey_mirrors(RowsView rows, Survey* survey) {
  uint64_t downward = 0;
  for_each_arc(Team::of_grid(), rows, [&](int v, size_t arc, int target) {
    if (target > v) return;
    ++downward;
    size_t low = rows.offsets[target];
    const size_t end = rows.offsets[target + 1];
    for (size_t high = end; low < high;) {
      const size_t middle = (low + high) / 2;
      if (rows.targets[middle] < v) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    const bool is_repeat = arc > rows.offsets[v] && rows.targets[arc - 1] == target;
    if (is_repeat || low == end || rows.targets[low] != v) survey->is_not_plain = 1;
  });
  add_warp_sum(&survey->downward_arcs, downward);
}

// Completes a view whose sizes and offsets are known.
void plan_loops(CudaDevice& device, CudaRows& resident, Survey* survey) {
  constexpr size_t kShortestPiece = 512;
  constexpr size_t kMeanRowsPerPiece = 8;  // bounds the list to a quarter of the vertices
  constexpr size_t kArcsPerLane = 4;
  RowsView& view = resident.view;
  view.piece_length = static_cast<int>(
      std::clamp<size_t>(kMeanRowsPerPiece * (view.mean_degree() + 1), kShortestPiece, INT_MAX / 2));
  view.row_width = static_cast<int>(
      std::bit_ceil(std::clamp<size_t>((view.mean_degree() + kArcsPerLane - 1) / kArcsPerLane, 1, kWarp)));
  if (view.max_degree <= view.piece_length) return;
  resident.pieces = device.allocate<HubPiece>(2 * view.arcs / view.piece_length);
  device.launch(list_hub_pieces, {device.blocks_for(view.vertices)}, view, resident.pieces.get(), survey);
  view.pieces = resident.pieces.get();
  view.piece_count = device.read(&survey->pieces);
}

DeviceArray<Survey> blank_survey(CudaDevice& device) {
  auto survey = device.allocate<Survey>(1);
  device.fill_bytes(survey.get(), 0, sizeof(Survey));
  return survey;
}

template <class T>
DeviceArray<T> copy_in(CudaDevice& device, const T* from, size_t count, Memory memory) {
  auto array = device.allocate<T>(count);
  device.enqueue_copy({array.get(), from, count * sizeof(T)}, memory);
  return array;
}

}  // namespace

std::unique_ptr<DeviceRows> CudaDevice::upload(const Rows& rows) {
  const DeviceScope entered = scope();
  auto resident = std::make_unique<CudaRows>();
  resident->offsets = copy_in(*this, rows.offsets, size_t{1} + rows.vertices, Memory::host);
  resident->targets = copy_in(*this, rows.targets, rows.arcs, Memory::host);
  if (rows.kinds != nullptr) resident->kinds = copy_in(*this, rows.kinds, rows.arcs, Memory::host);
  resident->view = {rows};
  resident->view.offsets = resident->offsets.get();
  resident->view.targets = resident->targets.get();
  resident->view.kinds = resident->kinds.get();
  plan_loops(*this, *resident, blank_survey(*this).get());
  synchronize();
  ++host_.counters.graph_uploads;
  return resident;
}

std::unique_ptr<DeviceRows> CudaDevice::adopt_if_plain(const GraphView& view, Memory memory) {
  const DeviceScope entered = scope();
  const size_t n = view.vertices;
  const auto survey = blank_survey(*this);
  auto resident = std::make_unique<CudaRows>();
  resident->offsets = allocate<size_t>(n + 1);
  enqueue_copy({resident->offsets.get(), view.starts, (view.degrees != nullptr ? n : n + 1) * sizeof(size_t)},
               memory);
  {
    const auto degrees = view.degrees != nullptr ? copy_in(*this, view.degrees, n, memory) : nullptr;
    launch(survey_layout, {blocks_for(n)}, n, resident->offsets.get(), degrees.get(), survey.get());
  }
  Survey found = read(survey.get());
  if (found.is_not_plain != 0) return nullptr;

  if (memory == Memory::device && found.arcs > 0)
    require_device_array(view.neighbors, found.arcs * sizeof(int), "view.neighbors");
  resident->targets = copy_in(*this, view.neighbors, found.arcs, memory);
  RowsView& rows = resident->view;
  rows = {{.vertices = view.vertices,
           .max_degree = found.max_degree,
           .arcs = found.arcs,
           .offsets = resident->offsets.get(),
           .targets = resident->targets.get()}};
  plan_loops(*this, *resident, survey.get());
  const Shape all_rows{blocks_for(n * rows.row_width)};
  launch(survey_arcs, all_rows, rows, survey.get());
  found = read(survey.get());
  if (found.is_not_plain != 0 || (found.is_unsorted != 0 && rows.arcs > INT_MAX)) return nullptr;

  if (found.is_unsorted != 0) {
    sort_rows(*this, resident->targets, rows);
    rows.targets = resident->targets.get();
  }
  launch(survey_mirrors, all_rows, rows, survey.get());
  found = read(survey.get());
  if (found.is_not_plain != 0 || 2 * found.downward_arcs != rows.arcs) return nullptr;
  ++host_.counters.graph_uploads;
  return resident;
}

}  // namespace cellsplit
