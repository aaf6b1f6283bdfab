#include "canon/decomposition.hpp"

#include <algorithm>
#include <numeric>

#include "canon/core.hpp"
#include "canon/disjoint_sets.hpp"
#include "canon/remainder.hpp"
#include "cpu/parallel.hpp"
#include "graph/host_rows.hpp"

namespace cellsplit {
namespace {

// Only the calling thread can poll the watch, so workers take only components that are sure to end soon.
constexpr int kLargestForWorkers = 40;
constexpr size_t kComponentsPerThreadAndPoll = 512;

class Decomposition {
 public:
  Decomposition(const Effort& effort, const Piece& piece)
      : effort_(effort), piece_(piece), remainder_(effort.host, piece) {}

  Symmetries label(std::span<int> lab) {
    find_components();
    solve_components();
    Symmetries symmetries;
    // The members are scattered over the remainder, so all threads fetch what the serial steps need.
    labeled_.reset(effort_.host, members_.size());
    HostArray<int> next_position(effort_.host, members_.size());  // by cell
    parallel_for(effort_.host, members_.size(), kLightGrain, [&](size_t i) {
      labeled_[i] = {remainder_[members_[i]].original, remainder_[members_[i]].cell};
      next_position[i] = remainder_[i].position;
    });
    for (auto family = components_.begin(), end = family; family != components_.end(); family = end) {
      end = std::find_if(family, components_.end(),
                         [&](const Component& other) { return other.family != family->family; });
      arrange_family({family, end}, symmetries);
    }
    for (const Component& component : components_) {
      for (const auto [original, cell] : std::span(&labeled_[component.begin], component.size))
        lab[next_position[cell]++] = original;
    }
    return symmetries;
  }

 private:
  // A family is the components that share cells. They share all of them, in the same proportions.
  struct Component {
    int family;  // its first cell
    int begin;   // in members_
    int size;
    int solution;  // or kDiscrete, if it has one vertex in each cell and so is labeled already
  };
  static constexpr int kDiscrete = -1;

  struct Member {
    int original;
    int cell;
  };

  struct Solution {
    int component = 0;
    Symmetries symmetries;
    Certificate certificate;
  };

  [[nodiscard]] std::span<int> members_of(const Component& component) {
    return std::span(members_).subspan(component.begin, component.size);
  }

  // Lists each component's vertices in ascending order, and so cell by cell. Families come out in runs.
  void find_components() {
    const int n = remainder_.size();
    DisjointSets sets;
    sets.reset(n);
    for (int v = 0; v < n; ++v) {
      for (const uint64_t arc : remainder_.row(v)) {
        if (target_of(arc) < v) sets.unite(v, target_of(arc));
      }
    }
    std::vector<int> component_of(n);
    for (int v = 0; v < n; ++v) {
      const int first = sets.find(v);
      if (first == v) components_.push_back({remainder_[v].cell, 0, 0, kDiscrete});
      component_of[v] = first == v ? static_cast<int>(components_.size() - 1) : component_of[first];
      ++components_[component_of[v]].size;
    }
    for (int begin = 0; Component & component : components_) {
      component.begin = begin;
      begin += std::exchange(component.size, 0);
    }

    members_.resize(n);
    index_in_component_.resize(n);
    for (int v = 0; v < n; ++v) {
      Component& component = components_[component_of[v]];
      const int slot = component.begin + component.size;
      if (component.size > 0 && members_[slot - 1] >= remainder_[v].cell) component.solution = 0;
      members_[slot] = v;
      index_in_component_[v] = component.size++;
    }
    solutions_.resize(std::ranges::count(components_, 0, &Component::solution));
    for (int id = 0, next = 0; Component & component : components_) {
      if (component.solution != kDiscrete) solutions_[component.solution = next++].component = id;
      ++id;
    }
  }

  void solve_components() {
    const auto suits_workers = [&](const Solution& solution) {
      return components_[solution.component].size <= kLargestForWorkers;
    };
    const Watch unwatched;
    const size_t batch_size = kComponentsPerThreadAndPoll * effort_.host.threads;
    for (size_t done = 0; done < solutions_.size(); done += batch_size) {
      effort_.poll();
      const auto batch = std::span(solutions_).subspan(done, std::min(batch_size, solutions_.size() - done));
      constexpr size_t kGrain = 64;
      parallel_ranges(effort_.host, batch.size(), kGrain, [&](size_t begin, size_t end, int /*worker*/) {
        Host alone;
        const Solution* previous = nullptr;
        for (Solution& solution : batch.subspan(begin, end - begin)) {
          if (!suits_workers(solution)) continue;
          solve({alone, unwatched}, solution);
          if (previous == nullptr || !share_if_equal(*previous, solution)) previous = &solution;
        }
      });
      for (Solution& solution : batch) {
        if (!suits_workers(solution)) solve(effort_, solution);
      }
    }
  }

  // Repeated parts are common, and only the first of them needs to keep its solution.
  bool share_if_equal(const Solution& earlier, Solution& later) {
    const Component& model = components_[earlier.component];
    Component& copy = components_[later.component];
    if (model.family != copy.family || model.size != copy.size || earlier.certificate != later.certificate)
      return false;
    copy.solution = model.solution;
    later = {.component = later.component};
    return true;
  }

  // Puts a component's members in canonical order.
  void solve(const Effort& effort, Solution& solution) {
    const size_t id = solution.component;
    const std::span<int> members = members_of(components_[id]);
    const auto is_relative = [&](size_t other) {
      return other < components_.size() && components_[other].family == components_[id].family;
    };
    const bool has_relatives = is_relative(id - 1) || is_relative(id + 1);

    const HostRows rows = rows_of(effort.host, members);
    std::vector<int> identity(members.size());
    std::iota(identity.begin(), identity.end(), 0);
    std::vector<int> sizes(members.size());
    for (size_t i = 0, start = 0; i < members.size(); ++i) {
      if (remainder_[members[i]].cell != remainder_[members[start]].cell) start = i;
      ++sizes[start];
    }
    const Piece piece{rows.rows, {identity.data(), sizes.data()}};
    std::vector<int> lab(members.size());
    solution.symmetries = has_relatives ? label_piece(effort, piece, lab) : label_core(effort, piece, lab);
    if (has_relatives) solution.certificate = certificate_of(piece.rows, lab);

    for (int& v : solution.symmetries.generators.points) v = remainder_[members[v]].original;
    for (int& v : solution.symmetries.generators.images) v = remainder_[members[v]].original;
    for (int& v : lab) v = members[v];
    std::ranges::copy(lab, members.begin());
  }

  [[nodiscard]] HostRows rows_of(Host& host, std::span<const int> members) const {
    std::vector<int> degrees(members.size());
    for (size_t i = 0; i < members.size(); ++i) degrees[i] = remainder_[members[i]].degree;
    HostRows rows;
    rows.lay_out(host, static_cast<int>(members.size()), degrees.data());
    if (piece_.rows.kinds != nullptr) rows.kinds.reset(host, rows.rows.arcs);
    parallel_for(host, members.size(), row_grain(rows.rows.mean_degree()), [&](size_t i) {
      for (size_t out = rows.offsets[i]; const uint64_t arc : remainder_.row(members[i])) {
        if (!rows.kinds.empty()) rows.kinds[out] = kind_of(arc);
        rows.targets[out++] = index_in_component_[target_of(arc)];
      }
    });
    if (std::ranges::adjacent_find(rows.kinds, std::not_equal_to()) != rows.kinds.end()) {
      rows.rows.kinds = rows.kinds.data();
      rows.rows.kind_count = piece_.rows.kind_count;
    }
    return rows;
  }

  // Sorts a family, and adds its symmetries: each component's own, and all permutations of equal ones.
  void arrange_family(std::span<Component> family, Symmetries& symmetries) {
    const auto before = [&](const Component& a, const Component& b) {
      if (a.size != b.size) return a.size < b.size;
      return a.solution != b.solution &&
             solutions_[a.solution].certificate < solutions_[b.solution].certificate;
    };
    if (!std::ranges::is_sorted(family, before)) std::ranges::stable_sort(family, before);
    for (auto first = family.begin(), end = first; first != family.end(); first = end) {
      end = std::find_if(first + 1, family.end(),
                         [&](const Component& other) { return before(*first, other); });
      const std::span copies(first, end);
      if (first->solution != kDiscrete) {
        // The permutations carry one copy's generators to the others.
        const Symmetries& own = solutions_[first->solution].symmetries;
        symmetries.generators.append(own.generators);
        for (size_t i = 0; i < copies.size(); ++i) symmetries.order.multiply(own.order);
      }
      if (copies.size() == 1) continue;
      symmetries.order.factorials.push_back(static_cast<int>(copies.size()));
      add_rotation(copies, symmetries.generators);
      if (copies.size() > 2) add_rotation(copies.first(2), symmetries.generators);
    }
  }

  void add_rotation(std::span<const Component> copies, Generators& generators) const {
    for (size_t i = 0; i < copies.size(); ++i) {
      const Component& next = copies[i + 1 < copies.size() ? i + 1 : 0];
      for (int k = 0; k < next.size; ++k) {
        generators.add_move(labeled_[copies[i].begin + k].original, labeled_[next.begin + k].original);
      }
    }
    generators.end_generator();
  }

  const Effort& effort_;
  const Piece& piece_;
  Remainder remainder_;
  std::vector<Component> components_;
  std::vector<int> members_;
  HostArray<Member> labeled_;  // like members_, once those are in canonical order
  std::vector<int> index_in_component_;
  std::vector<Solution> solutions_;
};

}  // namespace

Symmetries label_piece(const Effort& effort, const Piece& piece, std::span<int> lab) {
  parallel_copy(effort.host, lab.data(), piece.cells.lab, lab.size_bytes());
  return Decomposition(effort, piece).label(lab);
}

}  // namespace cellsplit
