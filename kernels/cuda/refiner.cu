// Refinement on the device: moves a partition in and out, around the kernels for rounds and the check.

#include <bit>
#include <vector>

#include "cuda/partition.cuh"
#include "cuda/primitives.cuh"

namespace cellsplit {
namespace {

constexpr int kFlag = DevicePartition::kFlag;
constexpr int kUnplaced = -2;

// Clears the state, and puts each start position into `starts` for a scan to spread over its cell.
__global__ void mark_starts(DevicePartition p, const int* ptn, int* starts) {
  Team::of_grid().for_each(p.n, [&](unsigned i) {
    starts[i] = i > 0 && ptn != nullptr && ptn[i - 1] == 0 ? static_cast<int>(i) : 0;
    if (ptn == nullptr) p.lab[i] = static_cast<int>(i);
    p.places[i] = kUnplaced;
    p.sizes[i] = 0;
    p.signatures[i] = 0;
    p.splits[i / 2].touched = 0;
  });
}

// Indexes the partition by vertex, and takes its census.
__global__ void place_vertices(RowsView rows, DevicePartition p, const int* starts, const uint8_t* active) {
  Census& census = p.mailbox->final_progress.census;
  CensusTaker taker;
  Team::of_grid().for_each_in_warps(p.n, [&](unsigned position, bool in_range) {
    const auto i = static_cast<int>(position);
    const int v = in_range ? p.lab[i] : -1;
    bool is_active = false;
    if (v >= 0 && v < p.n) {
      const int start = starts[i];
      const bool ends_cell = i + 1 == p.n || starts[i + 1] != start;
      const bool is_singleton = ends_cell && i == start;
      is_active = active == nullptr || active[start] != 0;
      p.names[v] = start | (is_active ? kFlag : 0);
      if (p.remembered != nullptr) p.remembered[v] = start;
      if (atomicExch(&p.places[v], is_singleton ? DevicePartition::kSingleton : i) != kUnplaced)
        p.mailbox->verdict.failed = 1;
      if (ends_cell) p.sizes[start] = i + 1 - start;
      taker.cells += static_cast<int>(ends_cell);
      if (!is_singleton) taker.live_arcs += rows.degree(v);
    } else if (in_range) {
      p.mailbox->verdict.failed = 1;
    }
    if (active != nullptr) return taker.activate(p, rows, census, v, is_active);
    if (is_active) p.active[i] = v;
  });
  taker.add_to(census);
}

__global__ void flag_all(DevicePartition p) {
  Team::of_grid().for_each(p.n, [&](unsigned v) {
    p.names[v] |= kFlag;
    p.active[v] = static_cast<int>(v);
  });
}

__global__ void remember_touched(DevicePartition p, unsigned count) {
  Team::of_grid().for_each(
      count, [&](unsigned i) { p.remembered[p.touched[i].vertex] = p.cell_of(p.touched[i].vertex); });
}

__global__ void sum_quotient(RowsView rows, DevicePartition p, const int* names) {
  Hash128 sum;
  Team::of_grid().for_each(p.n, [&](unsigned v) { sum.add(vertex_term(p.cell_of(static_cast<int>(v)))); });
  for_each_arc(Team::of_grid(), rows, [&](int v, size_t arc, int target) {
    sum.add(arc_term(p.cell_of(v), names[target] & ~kFlag, rows.kind(arc)));
  });
  add_warp_sum(&p.mailbox->sum.high, sum.high);
  add_warp_sum(&p.mailbox->sum.low, sum.low);
}

// Writes `ptn` and the active flags, and each vertex beside its cell for the sort that orders `lab`.
__global__ void unpack(DevicePartition p, int* cells, int* vertices, int* ptn, uint8_t* active) {
  Team::of_grid().for_each(p.n, [&](unsigned i) {
    cells[i] = p.cell_of(static_cast<int>(i));
    vertices[i] = static_cast<int>(i);
    ptn[i] = static_cast<int>(static_cast<int>(i) + 1 < p.n && p.sizes[i + 1] == 0);
    if (active != nullptr) active[i] = static_cast<uint8_t>(p.sizes[i] > 0 && p.names[p.lab[i]] < 0);
  });
}

__global__ void flag_starts(DevicePartition p, int* flags) {
  Team::of_grid().for_each(p.n, [&](unsigned i) { flags[i] = static_cast<int>(p.sizes[i] > 0); });
}

__global__ void number_cells(DevicePartition p, const int* starts_so_far, int* cells) {
  Team::of_grid().for_each(p.n,
                           [&](unsigned v) { cells[v] = starts_so_far[p.cell_of(static_cast<int>(v))] - 1; });
}

class CudaRefiner final : public DeviceRefiner {
 public:
  explicit CudaRefiner(CudaDevice& device) : device_(device) {}

  void load(const DeviceRows& rows, const PartitionInput& input, bool remember) override {
    const DeviceScope scope = device_.scope();
    rows_ = static_cast<const CudaRows&>(rows).view;
    carve(remember);
    int* ptn = input.ptn != nullptr ? p_.spare(0) : nullptr;
    int* starts = p_.spare(1);
    auto* active = input.active != nullptr ? reinterpret_cast<uint8_t*>(p_.spare(2)) : nullptr;
    device_.fill_bytes(p_.mailbox, 0, sizeof(Mailbox));
    device_.enqueue_copy({ptn, input.ptn, array_bytes()}, input.memory);
    device_.launch(mark_starts, all_vertices(), p_, ptn, starts);
    if (ptn != nullptr) running_max(device_, temporary_, starts, p_.n);
    device_.enqueue_copy({p_.lab, input.lab, array_bytes()}, input.memory);
    device_.enqueue_copy({active, input.active, static_cast<size_t>(p_.n)}, Memory::host);
    device_.launch(place_vertices, all_vertices(), rows_, p_, starts, active);

    const Mailbox mailbox = device_.read(p_.mailbox);
    if (mailbox.verdict.failed != 0) {
      std::vector<int> lab(p_.n);
      device_.to_host({{lab.data(), p_.lab, array_bytes()}});
      require_permutation(lab.data(), p_.n);
    }
    progress_ = mailbox.final_progress;
    if (active == nullptr) count_all_as_active();
    if (progress_.census.cells == p_.n) progress_.census.active_vertices = 0;
  }

  int advance(const Signatures& signatures, Stint& stint) override {
    const DeviceScope scope = device_.scope();
    const int touched = progress_.census.touched;
    if (p_.remembered != nullptr)
      device_.launch(remember_touched, {device_.blocks_for(touched)}, p_, touched);
    progress_.stint = stint;
    progress_.splitting_rounds = 0;
    launch_rounds(device_, rows_, p_, signatures, progress_);
    progress_ = device_.read(&p_.mailbox->final_progress);
    stint = progress_.stint;
    return progress_.splitting_rounds;
  }

  RefinerState state() override { return {progress_.census.cells, progress_.census.active_vertices}; }

  void activate_all() override {
    const DeviceScope scope = device_.scope();
    device_.launch(flag_all, all_vertices(), p_);
    count_all_as_active();
  }

  bool is_equitable() override { return check(false); }
  bool last_round_was_exact() override { return check(true); }

  Hash128 quotient_sum(bool remembered) override {
    const DeviceScope scope = device_.scope();
    device_.fill_bytes(&p_.mailbox->sum, 0, sizeof(Hash128));
    device_.launch(sum_quotient, {device_.blocks_for(p_.n + rows_.arcs)}, rows_, p_,
                   remembered ? p_.remembered : p_.names);
    return device_.read(&p_.mailbox->sum);
  }

  void store(const PartitionOutput& output) override {
    const DeviceScope scope = device_.scope();
    SortBuffer cells{p_.spare(0), p_.spare(1)};
    SortBuffer vertices{p_.spare(2), p_.spare(3)};
    int* ptn = p_.spare(4);
    auto* active = output.active != nullptr ? reinterpret_cast<uint8_t*>(p_.spare(5)) : nullptr;
    device_.launch(unpack, all_vertices(), p_, cells.data, vertices.data, ptn, active);
    const bool sorts = output.lab != nullptr && progress_.census.cells < p_.n;
    if (sorts) sort_pairs(device_, temporary_, cells, vertices, p_.n, name_bits());
    if (output.cells != nullptr) {
      device_.launch(flag_starts, all_vertices(), p_, cells.spare);
      running_sum(device_, temporary_, cells.spare, p_.n);
      device_.launch(number_cells, all_vertices(), p_, cells.spare, cells.data);
    }
    const std::initializer_list<Copy> copies = {{output.lab, sorts ? vertices.data : p_.lab, array_bytes()},
                                                {output.ptn, ptn, array_bytes()},
                                                {output.cells, cells.data, array_bytes()},
                                                {output.active, active, static_cast<size_t>(p_.n)}};
    if (output.memory == Memory::host) return device_.to_host(copies);
    for (const Copy& copy : copies) device_.enqueue_copy(copy, Memory::device);
    device_.synchronize();
  }

 private:
  [[nodiscard]] size_t array_bytes() const { return p_.n * sizeof(int); }
  [[nodiscard]] int name_bits() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(p_.n)));
  }
  [[nodiscard]] CudaDevice::Shape all_vertices() const { return {device_.blocks_for(p_.n)}; }

  void carve(bool remember) {
    const size_t n = rows_.vertices;
    if (p_.n != rows_.vertices) {
      p_.n = rows_.vertices;
      Temporary for_sort;
      Temporary for_sum;
      Temporary for_max;
      SortBuffer none{};
      sort_pairs(device_, for_sort, none, none, p_.n, name_bits());
      running_sum(device_, for_sum, nullptr, p_.n);
      running_max(device_, for_max, nullptr, p_.n);
      temporary_.size = std::max({for_sort.size, for_sum.size, for_max.size});
    }
    p_.remembered = nullptr;
    device_.carve([&](Carver& carver) {
      for (int** array : {&p_.lab, &p_.names, &p_.places, &p_.sizes, &p_.active}) carver.take(*array, n);
      if (remember) carver.take(p_.remembered, n);
      carver.take(p_.signatures, n);
      carver.take(p_.touched, n);
      carver.take(p_.fragments, n);
      carver.take(p_.buckets, n);
      carver.take(p_.splits, (n + 1) / 2);
      carver.take(p_.block_totals, device_.multiprocessors());
      carver.take(p_.mailbox, 1);
      carver.take(temporary_.bytes, temporary_.size);
    });
  }

  void count_all_as_active() {
    progress_.census.active_vertices = p_.n;
    progress_.census.active_arcs = rows_.arcs;
    progress_.census.active_hubs = static_cast<int>(rows_.piece_count > 0);
  }

  bool check(bool last_round_only) {
    const DeviceScope scope = device_.scope();
    return cells_agree(device_, rows_, p_, progress_.census, last_round_only);
  }

  CudaDevice& device_;
  RowsView rows_;
  DevicePartition p_{};
  Temporary temporary_;
  Progress progress_{};
};

}  // namespace

std::unique_ptr<DeviceRefiner> CudaDevice::make_refiner() { return std::make_unique<CudaRefiner>(*this); }

}  // namespace cellsplit
