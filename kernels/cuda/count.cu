// Runs a neighbor count on the device: lays out scratch, splits a batch into groups and delivers the results.

#include <algorithm>

#include "common/host_array.hpp"
#include "cuda/count_batch.cuh"
#include "cuda/count_cell.cuh"

namespace cellsplit {
namespace {

// Results pass through scratch in parts. These sizes keep it within its share of the memory for each vertex,
// but large enough that small graphs need few launches.
constexpr size_t kMostGroupArcs = size_t{1} << 30;
size_t group_arcs_for_lists(size_t vertices) {
  return std::clamp<size_t>(2 * vertices, size_t{1} << 16, kMostGroupArcs);
}
size_t staged_rows(size_t vertices) { return std::max<size_t>(12, (size_t{1} << 18) / vertices); }

class CudaCounter final : public DeviceCounter {
 public:
  explicit CudaCounter(CudaDevice& device) : device_(device) {
    void* pinned = nullptr;
    check(cudaMallocHost(&pinned, sizeof(int)), "pinning a status word");
    pinned_.reset(pinned);
  }

  bool count(DeviceRows& rows, const CountJob& job, const DenseCounts& out) override {
    const DeviceScope entered = device_.scope();
    begin(rows, job);
    const size_t n = view().vertices;
    const size_t cells = job.cells.size();
    const bool is_staged = out.memory == Memory::host;
    const size_t part = is_staged ? std::min(cells, staged_rows(n)) : cells;
    unsigned* staged = nullptr;
    if (!load([&](Carver& carver) { carver.take(staged, is_staged ? part * n : 0); })) return false;

    for (size_t first = 0; first < cells; first += part) {
      const size_t end = std::min(cells, first + part);
      const size_t bytes = (end - first) * n * sizeof(unsigned);
      unsigned* theirs = out.counts + (first * n);
      if (is_staged && out.accumulate) device_.enqueue_copy({staged, theirs, bytes}, Memory::host);
      count_cells(first, end, is_staged ? staged : theirs, out.accumulate);
      device_.synchronize();
      if (*is_bad() != 0) return false;
      if (is_staged) device_.to_host({{theirs, staged, bytes}});
    }
    return true;
  }

  std::optional<size_t> list(DeviceRows& rows, const CountJob& job, const CountLists& out) override {
    const DeviceScope entered = device_.scope();
    begin(rows, job);
    const size_t n = view().vertices;
    const size_t room = is_batch() ? std::max(n, std::min(view().arcs, group_arcs_for_lists(n))) : n;
    reserve_temporary(room, is_batch());
    list_ends_.reset(device_.host(), job.cells.size());
    const auto take_lists = [&](Carver& carver) {
      for (SortBuffer* buffer : {&lists_.cells, &lists_.targets}) {
        carver.take(buffer->data, room);
        carver.take(buffer->spare, is_batch() ? room : 0);
      }
      carver.take(lists_.entries, room);
      carver.take(lists_.ends, job.cells.size());
    };
    if (!load(take_lists)) return std::nullopt;
    size_t most = 0;
    for (const uint64_t arcs : arcs_) most += std::min(arcs, n);
    if (is_batch() && most > out.capacity) {
      const std::optional<size_t> total = list_cells({});
      if (total > out.capacity) return total;
    }
    return list_cells(out);
  }

 private:
  [[nodiscard]] const RowsView& view() const { return rows_->view; }
  [[nodiscard]] bool is_batch() const { return job_.cells.size() > 1; }
  [[nodiscard]] int* is_bad() const { return static_cast<int*>(pinned_.get()); }

  [[nodiscard]] size_t expected_arcs(size_t members) const {
    return static_cast<size_t>(static_cast<double>(members) / view().vertices *
                               static_cast<double>(view().arcs));
  }

  void begin(DeviceRows& rows, const CountJob& job) {
    rows_ = &static_cast<CudaRows&>(rows);
    job_ = job;
    *is_bad() = 0;
    temporary_ = {};
    batch_ = {.cells = static_cast<unsigned>(job.cells.size())};
    int largest = 0;
    for (const LabRange cell : job.cells) {
      batch_.size += cell.size();
      largest = std::max(largest, cell.size());
    }
    if (is_batch()) reserve_temporary(batch_.size, false);
    prepare_method(device_, *rows_, job.method, expected_arcs(largest));
  }

  void reserve_temporary(size_t items, bool for_sorting) {
    Temporary sum;
    Temporary sort;
    SortBuffer none{};
    running_sum(device_, sum, none.data, static_cast<int>(items));
    if (for_sorting) sort_pairs(device_, sort, none, none, static_cast<int>(items), 31);
    temporary_.size = std::max({temporary_.size, sum.size, sort.size});
  }

  // Lays out the scratch and brings the cells there. A batch is checked here, and a single cell by its
  // kernel.
  template <class Layout>
  bool load(const Layout& take_results) {
    const bool lab_is_here = job_.lab_memory == Memory::device;
    device_.carve([&](Carver& carver) {
      scratch_.take_from(carver, view().vertices, batch_.size);
      carver.take(batch_.members, is_batch() || !lab_is_here ? batch_.size : 0);
      if (is_batch()) {
        carver.take(batch_.firsts, (2 * size_t{batch_.cells}) + 1);
        carver.take(batch_.cell_of, batch_.size);
        carver.take(batch_.arc_ends, batch_.size);
        carver.take(batch_.arcs, batch_.cells);
      }
      carver.take(temporary_.bytes, temporary_.size);
      take_results(carver);
    });
    arcs_.reset(device_.host(), batch_.cells);
    if (is_batch()) return load_batch();
    arcs_[0] = expected_arcs(batch_.size);
    members_ = lab_is_here ? job_.lab + job_.cells[0].begin : batch_.members;
    if (!lab_is_here && batch_.size > 0) {
      device_.enqueue_copy({batch_.members, job_.lab + job_.cells[0].begin, batch_.size * sizeof(int)},
                           Memory::host);
    }
    return true;
  }

  bool load_batch() {
    const bool lab_is_here = job_.lab_memory == Memory::device;
    const size_t cells = batch_.cells;
    places_.reset(device_.host(), (2 * cells) + 1);
    packed_.reset(device_.host(), lab_is_here ? 0 : batch_.size);
    places_[0] = 0;
    for (size_t k = 0; k < cells; ++k) {
      const LabRange cell = job_.cells[k];
      places_[k + 1] = places_[k] + cell.size();
      places_[cells + 1 + k] = cell.begin;
      if (!lab_is_here && cell.size() > 0)
        std::copy_n(job_.lab + cell.begin, cell.size(), &packed_[places_[k]]);
    }
    batch_.begins = batch_.firsts + cells + 1;
    members_ = batch_.members;
    device_.enqueue_copy({batch_.firsts, places_.data(), places_.size() * sizeof(int)}, Memory::host);
    device_.enqueue_copy({batch_.members, packed_.data(), packed_.size() * sizeof(int)}, Memory::host);
    survey_batch(device_, view(), batch_, lab_is_here ? job_.lab : nullptr, scratch_.marks, is_bad());
    device_.to_host({{arcs_.data(), batch_.arcs, cells * sizeof(uint64_t)}});
    return *is_bad() == 0;
  }

  // The group that starts at a cell: either that cell, if it is worth a launch of its own, or small cells
  // before `end` with at most `most_arcs` arcs.
  [[nodiscard]] Group group_at(size_t first, size_t end, size_t most_arcs) const {
    const size_t worth_a_launch = std::min((size_t{1} << 19) + (view().vertices / 2), most_arcs);
    const bool groups_cells =
        is_batch() && (job_.method == CountMethod::automatic || job_.method == CountMethod::atomics);
    const auto is_large = [&](size_t k) { return !groups_cells || arcs_[k] > worth_a_launch; };
    Group group{.first_cell = static_cast<unsigned>(first),
                .first_member = is_batch() ? static_cast<unsigned>(places_[first]) : 0,
                .is_one_large_cell = is_large(first)};
    for (size_t k = first; k < end; ++k) {
      if (k > first && (group.is_one_large_cell || is_large(k) || group.arcs + arcs_[k] > most_arcs)) break;
      ++group.cells;
      group.size += job_.cells[k].size();
      group.arcs += arcs_[k];
      group.has_only_singletons &= job_.cells[k].size() <= 1;
    }
    return group;
  }

  void count_large_cell(const Group& group, unsigned* counts, bool accumulate) {
    launch_cell_count(device_, *rows_, job_.method, group.arcs,
                      {members_ + group.first_member, group.size, scratch_, counts, accumulate, is_bad()});
  }

  void count_cells(size_t first, size_t end, unsigned* counts, bool accumulate) {
    const size_t n = view().vertices;
    while (first < end) {
      const Group group = group_at(first, end, kMostGroupArcs);
      if (group.is_one_large_cell) {
        count_large_cell(group, counts, accumulate);
      } else {
        if (!accumulate) device_.fill_bytes(counts, 0, group.cells * n * sizeof *counts);
        count_group(device_, temporary_, view(), batch_, group, counts);
      }
      first += group.cells;
      counts += group.cells * n;
    }
  }

  // Only measures if `out` has no `ends`. A list that does not fit is not written.
  std::optional<size_t> list_cells(const CountLists& out) {
    const int n = view().vertices;
    size_t total = 0;
    for (size_t first = 0; first < batch_.cells;) {
      const Group group = group_at(first, batch_.cells, group_arcs_for_lists(n));
      if (group.is_one_large_cell) {
        count_large_cell(group, reinterpret_cast<unsigned*>(lists_.targets.data), false);
        list_counts(device_, temporary_, n, lists_);
      } else {
        list_group(device_, temporary_, view(), batch_, group, lists_);
      }
      device_.to_host({{list_ends_.data(), lists_.ends, group.cells * sizeof(int)}});
      if (*is_bad() != 0) return std::nullopt;
      const size_t length = list_ends_[group.cells - 1];
      if (out.ends != nullptr && total + length <= out.capacity) {
        deliver({out.entries + total, lists_.entries, length * sizeof(VertexCount)}, out.memory);
        for (size_t k = 0; k < group.cells; ++k) out.ends[first + k] = total + list_ends_[k];
      }
      total += length;
      first += group.cells;
    }
    if (out.memory == Memory::device) device_.synchronize();
    return total;
  }

  void deliver(const Copy& copy, Memory to) {
    if (to == Memory::host) {
      device_.to_host({copy});
    } else {
      device_.enqueue_copy(copy, Memory::device);
    }
  }

  CudaDevice& device_;
  Owned<void*, cudaFreeHost> pinned_;  // kernels write their verdict here, which spares a copy
  HostArray<int> places_;              // Batch::firsts, then Batch::begins
  HostArray<int> packed_;              // Batch::members
  HostArray<uint64_t> arcs_;           // of each cell; an estimate unless the job is a batch
  HostArray<int> list_ends_;

  // The running call.
  CudaRows* rows_ = nullptr;
  CountJob job_;
  Batch batch_;
  const int* members_ = nullptr;
  CellScratch scratch_;
  Temporary temporary_;
  ListScratch lists_;
};

}  // namespace

std::unique_ptr<DeviceCounter> CudaDevice::make_counter() {
  const DeviceScope entered = scope();
  return std::make_unique<CudaCounter>(*this);
}

}  // namespace cellsplit
