#include "canon/core.hpp"

#include <algorithm>

#include "canon/decomposition.hpp"
#include "canon/invariants.hpp"
#include "canon/search.hpp"
#include "cpu/sort.hpp"

namespace cellsplit {
namespace {

// Below these sizes of the smallest cell, the search tries all its vertices soon enough.
constexpr size_t kLeastForBalls = 64;
constexpr size_t kLeastForCliques = 12;

constexpr size_t kBallBudgets[] = {32, 128, 512, 2048};
constexpr int64_t kSetbacksBeforeCliques = 32;
constexpr size_t kSampledOrbits = 4;
constexpr int64_t kSetbacksPerVertex = 8;  // if the sample does not differ

class Core {
 public:
  Core(const Effort& effort, const Piece& core) : effort_(effort), core_(core), ptn_(core.rows.vertices, 1) {
    const int* sizes = core.cells.sizes;
    for (int start = 0; start < core.rows.vertices; start += sizes[start]) {
      ptn_[start + sizes[start] - 1] = 0;
      if (sizes[start] < sizes[smallest_]) smallest_ = start;
    }
  }

  Symmetries label(std::span<int> lab) {
    const Rows& rows = core_.rows;
    const std::span cell(core_.cells.lab + smallest_, core_.cells.sizes[smallest_]);
    for (const size_t budget : kBallBudgets) {
      if (cell.size() < kLeastForBalls || !balls_are_affordable(rows, cell.size(), budget)) break;
      const auto values = ball_invariants(effort_, rows, cell, budget);
      if (differ(values)) return split_and_label(values, lab);
    }

    refiner_.load(effort_.host, rows, core_.cells.lab, ptn_.data());
    Search search(effort_, rows, refiner_);
    if (cell.size() >= kLeastForCliques && cliques_are_affordable(rows, cell.size(), rows.degree(cell[0]))) {
      // The invariant decides, but it is costly and constant on orbits. So the search goes first while it is
      // doing well, and often leaves a single orbit.
      search.run(kSetbacksBeforeCliques);
      std::vector<int> sample = leaders_of(cell, search.orbits());
      sample.resize(std::min(sample.size(), kSampledOrbits));
      if (sample.size() > 1 && !differ(clique_invariants(effort_, rows, sample)))
        search.run(kSetbacksPerVertex * std::ssize(cell));
      const auto values = cliques_by_orbit(cell, search.orbits());
      if (differ(values)) return split_and_label(values, lab);
    }
    search.run(INT64_MAX);
    return search.take_result(lab);
  }

 private:
  static bool differ(const std::vector<uint64_t>& values) {
    return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
  }

  static std::vector<int> leaders_of(std::span<const int> cell, DisjointSets& orbits) {
    std::vector<int> leaders;
    std::ranges::copy_if(cell, std::back_inserter(leaders), [&](int v) { return orbits.find(v) == v; });
    std::ranges::sort(leaders);
    return leaders;
  }

  // Empty if the cell is one orbit.
  [[nodiscard]] std::vector<uint64_t> cliques_by_orbit(std::span<const int> cell,
                                                       DisjointSets& orbits) const {
    const std::vector<int> leaders = leaders_of(cell, orbits);
    if (leaders.size() == 1) return {};
    const auto of_leaders = clique_invariants(effort_, core_.rows, leaders);
    std::vector<uint64_t> values;
    values.reserve(cell.size());
    for (const int v : cell)
      values.push_back(of_leaders[std::ranges::lower_bound(leaders, orbits.find(v)) - leaders.begin()]);
    return values;
  }

  Symmetries split_and_label(const std::vector<uint64_t>& values, std::span<int> lab) {
    std::vector<int> order(core_.cells.lab, core_.cells.lab + lab.size());
    std::vector<Keyed> items(2 * values.size());
    for (size_t i = 0; i < values.size(); ++i) items[i] = {values[i], order[smallest_ + i]};
    sort_by_key(items.data(), items.data() + values.size(), values.size());
    for (size_t i = 0; i < values.size(); ++i) {
      order[smallest_ + i] = items[i].vertex;
      if (i > 0 && items[i].key != items[i - 1].key) ptn_[smallest_ + i - 1] = 0;
    }
    refiner_.load(effort_.host, core_.rows, order.data(), ptn_.data());
    refiner_.activate_all();
    refiner_.refine();
    return label_piece(effort_, {core_.rows, {refiner_.lab(), refiner_.cell_sizes()}}, lab);
  }

  const Effort& effort_;
  const Piece& core_;
  std::vector<int> ptn_;
  int smallest_ = 0;
  SplitterRefiner refiner_;
};

}  // namespace

Symmetries label_core(const Effort& effort, const Piece& core, std::span<int> lab) {
  return Core(effort, core).label(lab);
}

}  // namespace cellsplit
