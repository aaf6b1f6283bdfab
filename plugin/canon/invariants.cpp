#include "canon/invariants.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/hash.hpp"
#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

struct Scratch {
  std::vector<int> slots;  // by vertex: its index in `listed` plus one, and else 0
  std::vector<int> listed;
  std::vector<uint64_t> bits;

  void list(int v) {
    listed.push_back(v);
    slots[v] = static_cast<int>(listed.size());
  }
};

template <class Invariant>
std::vector<uint64_t> for_each_vertex(const Effort& effort, const Rows& rows, std::span<const int> vertices,
                                      size_t work_each, Invariant invariant) {
  constexpr size_t kWorkBetweenPolls = size_t{1} << 24;
  const size_t batch = (kWorkBetweenPolls / work_each) + effort.host.threads;
  std::vector<uint64_t> values(vertices.size());
  std::vector<Scratch> scratches(effort.host.threads);
  for (size_t done = 0; done < values.size(); done += batch) {
    effort.poll();
    parallel_ranges(effort.host, std::min(batch, values.size() - done), row_grain(work_each / 2),
                    [&](size_t begin, size_t end, int worker) {
      Scratch scratch = std::move(scratches[worker]);  // on this thread's stack, away from the others'
      scratch.slots.resize(rows.vertices);
      for (size_t i = done + begin; i < done + end; ++i) {
        values[i] = invariant(vertices[i], scratch);
        for (const int v : scratch.listed) scratch.slots[v] = 0;
        scratch.listed.clear();
      }
      scratches[worker] = std::move(scratch);
    });
  }
  return values;
}

}  // namespace

std::vector<uint64_t> ball_invariants(const Effort& effort, const Rows& rows, std::span<const int> vertices,
                                      size_t budget) {
  return for_each_vertex(effort, rows, vertices, budget, [&](int center, Scratch& ball) {
    uint64_t value = 0;
    size_t spent = 0;
    ball.list(center);
    for (size_t layer = 0, end = 1; layer < end; layer = std::exchange(end, ball.listed.size())) {
      for (size_t i = layer; i < end; ++i) spent += rows.degree(ball.listed[i]);
      if (spent > budget) break;
      uint64_t arcs_within = 0;
      for (size_t i = layer; i < end; ++i) {
        for (const int w : rows.row(ball.listed[i])) {
          const size_t slot = ball.slots[w];
          arcs_within += static_cast<uint64_t>(slot > layer && slot <= end);
          if (slot == 0) ball.list(w);
        }
      }
      value = mix(value + (arcs_within << 32) + ball.listed.size());
    }
    return value;
  });
}

bool balls_are_affordable(const Rows& rows, size_t vertices, size_t budget) {
  constexpr size_t kWorkPerArc = 16;
  constexpr size_t kNegligibleWork = size_t{1} << 14;
  return rows.max_degree > 2 && vertices * budget <= std::max(kNegligibleWork, kWorkPerArc * rows.arcs);
}

std::vector<uint64_t> clique_invariants(const Effort& effort, const Rows& rows,
                                        std::span<const int> vertices) {
  const size_t degree = rows.degree(vertices[0]);
  const size_t words = (degree + 63) / 64;
  return for_each_vertex(effort, rows, vertices, degree * rows.max_degree, [&](int center, Scratch& around) {
    for (const int w : rows.row(center)) around.list(w);
    around.bits.assign(degree * words, 0);
    for (size_t i = 0; i < degree; ++i) {
      for (const int x : rows.row(around.listed[i])) {
        const int j = around.slots[x] - 1;
        if (j >= 0) around.bits[(i * words) + (j / 64)] |= uint64_t{1} << (j % 64);
      }
    }
    uint64_t value = 0;
    for (size_t i = 0; i < degree; ++i) {
      const uint64_t* mine = &around.bits[i * words];
      uint64_t of_neighbor = 0;
      for (size_t word = 0; word < words; ++word) {
        for (uint64_t left = mine[word]; left != 0; left &= left - 1) {
          const uint64_t* theirs = &around.bits[((64 * word) + std::countr_zero(left)) * words];
          uint64_t common = 0;
          for (size_t k = 0; k < words; ++k) common += std::popcount(mine[k] & theirs[k]);
          of_neighbor += mix(common + 1);
        }
      }
      value += mix(of_neighbor);
    }
    return value;
  });
}

bool cliques_are_affordable(const Rows& rows, size_t vertices, size_t degree) {
  constexpr size_t kMostWork = size_t{1} << 31;
  constexpr size_t kLeastUsefulDegree = 6;
  constexpr size_t kMostDegree = 2048;
  if (degree < kLeastUsefulDegree || degree > kMostDegree) return false;
  return degree * (rows.max_degree + (degree * degree / 128)) <= kMostWork / vertices;
}

}  // namespace cellsplit
