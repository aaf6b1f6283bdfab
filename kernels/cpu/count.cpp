#include "cpu/count.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include "cpu/parallel.hpp"

namespace cellsplit {
namespace {

constexpr size_t kArcsWorthAThread = 32768;

// Calls visit(row) for each vertex. Its offset and then its row are asked for well before they are needed.
template <class Visit>
void for_each_row(const Rows& rows, std::span<const int> cell, const Visit& visit) {
  constexpr size_t kAhead = 8;
  for (size_t i = 0; i < cell.size(); ++i) {
    if (i + (2 * kAhead) < cell.size()) __builtin_prefetch(rows.offsets + cell[i + (2 * kAhead)]);
    if (i + kAhead < cell.size()) {
      const std::span<const int> later = row_of(rows, cell[i + kAhead]);
      __builtin_prefetch(later.data());
      __builtin_prefetch(later.data() + later.size());
    }
    visit(row_of(rows, cell[i]));
  }
}

void add_rows(const Rows& rows, std::span<const int> cell, unsigned* counts) {
  for_each_row(rows, cell, [&](std::span<const int> row) { add_row(row, counts); });
}

size_t estimate_arcs(const Rows& rows, const CountJob& job) {
  size_t arcs = 0;
  for (const LabRange cell : job.cells) arcs += estimate_arcs(rows, job.lab, cell);
  return arcs;
}

// Whether the lists are sure to fit, without making them.
bool surely_fits(const Rows& rows, const CountJob& job, size_t capacity) {
  const size_t n = rows.vertices;
  if (capacity >= std::min(rows.arcs, n * job.cells.size())) return true;
  size_t most = 0;
  for (const LabRange cell : job.cells) {
    size_t arcs = 0;
    for (const int v : members(job.lab, cell)) arcs += rows.degree(v);
    most += std::min(arcs, n);
  }
  return most <= capacity;
}

// Calls body(begin, end, thread) on ranges that cover [0, count), like parallel_ranges on fewer threads.
template <class Body>
void share_out(const Host& host, size_t count, size_t threads, const Body& body) {
  constexpr size_t kRangesPerThread = 32;
  const size_t step = (count / (threads * kRangesPerThread)) + 1;
  std::atomic<size_t> next = 0;
  parallel_for(host, threads, 1, [&](size_t thread) {
    for (size_t begin = next.fetch_add(step); begin < count; begin = next.fetch_add(step)) {
      body(begin, std::min(count, begin + step), thread);
    }
  });
}

template <class T>
void clear(const Host& host, T* items, size_t count) {
  parallel_ranges(host, count, 4 * kLightGrain, [&](size_t begin, size_t end, int /*worker*/) {
    std::fill(items + begin, items + end, T{});
  });
}

}  // namespace

// Counts with three levels of bitmaps over them, so that the non-zero ones come out in order without a sort
// or a pass over all vertices.
class HostCounter::Tally {
 public:
  static size_t words_for(size_t vertices) {
    constexpr size_t kCacheLine = 8;  // between two threads' words
    return words_on(0, vertices) + words_on(1, vertices) + words_on(2, vertices) + kCacheLine;
  }

  Tally(unsigned* counts, uint64_t* words, size_t vertices)
      : counts_(counts),
        levels_{words, words + words_on(0, vertices), words + words_on(0, vertices) + words_on(1, vertices)},
        top_words_(words_on(2, vertices)) {}

  // Returns the length of the cell's list, and writes it unless `entries` is null.
  size_t list(const Rows& rows, std::span<const int> cell, VertexCount* entries) const {
    if (cell.size() == 1 && entries != nullptr) return list_runs(row_of(rows, cell[0]), entries);
    for_each_row(rows, cell, [&](std::span<const int> row) {
      for (const unsigned target : row) {
        ++counts_[target];
        for (int level = 0; level < 3; ++level) {
          const unsigned bit = target >> (kWordShift * level);
          levels_[level][bit >> kWordShift] |= uint64_t{1} << (bit % 64);
        }
      }
    });
    size_t length = 0;
    for (size_t word = 0; word < top_words_; ++word) {
      if (levels_[2][word] == 0) continue;
      drain<2>(word, [&](size_t v) {
        if (entries != nullptr) entries[length] = {static_cast<int>(v), static_cast<int>(counts_[v])};
        counts_[v] = 0;
        ++length;
      });
    }
    return length;
  }

 private:
  static constexpr int kWordShift = 6;

  static size_t words_on(int level, size_t vertices) { return (vertices >> (kWordShift * (level + 1))) + 1; }

  // Visits and clears the vertices below a word that is not zero.
  template <int kLevel, class Visit>
  void drain(size_t word, const Visit& visit) const {
    uint64_t bits = std::exchange(levels_[kLevel][word], 0);
    do {
      const size_t below = (word << kWordShift) + std::countr_zero(bits);
      if constexpr (kLevel == 0) {
        visit(below);
      } else {
        drain<kLevel - 1>(below, visit);
      }
      bits &= bits - 1;
    } while (bits != 0);
  }

  unsigned* counts_;
  std::array<uint64_t*, 3> levels_;
  size_t top_words_;
};

// An insertion sort by minima and maxima, which has no branch on the values to mispredict.
std::optional<std::span<const int>> MergedRows::merge(const Rows& rows, std::span<const int> cell) {
  size_t length = 0;
  for (const int v : cell) {
    const std::span<const int> row = row_of(rows, v);
    if (length + row.size() > targets_.size()) return std::nullopt;
    for (int target : row) {
      for (size_t i = 0; i < length; ++i) {
        const int held = targets_[i];
        targets_[i] = std::min(held, target);
        target = std::max(held, target);
      }
      targets_[length++] = target;
    }
  }
  return std::span(targets_).first(length);
}

size_t estimate_arcs(const Rows& rows, const int* lab, LabRange cell) {
  constexpr size_t kSample = 32;
  const size_t step = (cell.size() / kSample) + 1;
  size_t arcs = 0;
  for (size_t i = cell.begin; i < static_cast<size_t>(cell.end); i += step) {
    if (lab[i] >= 0 && lab[i] < rows.vertices) arcs += rows.degree(lab[i]);
  }
  return arcs * step;
}

size_t HostCounter::threads_for(size_t arcs, size_t vertices) const {
  constexpr size_t kMergedCountsPerArc = 8;
  const size_t share = std::max(grain_of(host_, kArcsWorthAThread), vertices / kMergedCountsPerArc);
  return arcs < 2 * share ? 1 : std::min<size_t>(arcs / share, host_.threads);
}

void HostCounter::reserve(size_t threads, size_t vertices) {
  if (counts_.reset(host_, threads * vertices)) clear(host_, counts_.data(), counts_.size());
  if (touched_.reset(host_, threads * Tally::words_for(vertices)))
    clear(host_, touched_.data(), touched_.size());
}

HostCounter::Tally HostCounter::tally(size_t thread, size_t vertices) {
  return {counts_.data() + (thread * vertices), touched_.data() + (thread * Tally::words_for(vertices)),
          vertices};
}

// The first thread adds straight to `counts`, the others to their own rows, which are then merged.
void HostCounter::add_in_parallel(const Rows& rows, std::span<const int> cell, size_t threads,
                                  unsigned* counts) {
  const size_t n = rows.vertices;
  share_out(host_, cell.size(), threads, [&](size_t begin, size_t end, size_t thread) {
    add_rows(rows, cell.subspan(begin, end - begin), thread == 0 ? counts : &counts_[thread * n]);
  });
  parallel_ranges(host_, n, kLightGrain / 4, [&](size_t begin, size_t end, int /*worker*/) {
    for (size_t thread = 1; thread < threads; ++thread) {
      unsigned* own = &counts_[thread * n];
      for (size_t v = begin; v < end; ++v) counts[v] += std::exchange(own[v], 0);
    }
  });
}

void HostCounter::count(const Rows& rows, const CountJob& job, const DenseCounts& out) {
  const size_t n = rows.vertices;
  const auto threads_of = [&](size_t k) {
    return threads_for(estimate_arcs(rows, job.lab, job.cells[k]), n);
  };
  const size_t arcs = estimate_arcs(rows, job);
  size_t most_threads = 1;
  if (threads_for(arcs, n) > 1) {
    for (size_t k = 0; k < job.cells.size(); ++k) most_threads = std::max(most_threads, threads_of(k));
    if (most_threads > 1) reserve(most_threads, n);
  }
  if (!out.accumulate) clear(host_, out.counts, n * job.cells.size());

  // Small cells run side by side, and then each large one on several threads.
  const size_t grain = (kArcsWorthAThread * job.cells.size() / (arcs + 1)) + 1;
  parallel_for(host_, job.cells.size(), grain, [&](size_t k) {
    if (most_threads == 1 || threads_of(k) == 1)
      add_rows(rows, members(job.lab, job.cells[k]), out.counts + (k * n));
  });
  for (size_t k = 0; most_threads > 1 && k < job.cells.size(); ++k) {
    const size_t threads = threads_of(k);
    if (threads > 1) add_in_parallel(rows, members(job.lab, job.cells[k]), threads, out.counts + (k * n));
  }
}

size_t HostCounter::list_cell(const Rows& rows, const int* lab, LabRange cell, VertexCount* entries) {
  const size_t n = rows.vertices;
  const size_t threads = threads_for(estimate_arcs(rows, lab, cell), n);
  if (threads == 1) return tally(0, n).list(rows, members(lab, cell), entries);
  unsigned* counts = counts_.data();
  add_in_parallel(rows, members(lab, cell), threads, counts);
  return parallel_scan(host_, n, [&](size_t v) { return counts[v] != 0 ? 1 : 0; },
                       [&](size_t v, size_t place) {
    if (counts[v] != 0 && entries != nullptr)
      entries[place] = {static_cast<int>(v), static_cast<int>(counts[v])};
    counts[v] = 0;
  });
}

size_t HostCounter::list_in_turn(const Rows& rows, const CountJob& job, VertexCount* entries, size_t* ends) {
  size_t total = 0;
  for (size_t k = 0; k < job.cells.size(); ++k) {
    total += list_cell(rows, job.lab, job.cells[k], entries != nullptr ? entries + total : nullptr);
    if (ends != nullptr) ends[k] = total;
  }
  return total;
}

// A list's place depends on the lengths of those before it, so every cell is counted twice.
size_t HostCounter::list_side_by_side(const Rows& rows, const CountJob& job, size_t threads,
                                      const CountLists& out) {
  const size_t count = job.cells.size();
  const auto list_all = [&](const auto& entries_of, const auto& take_length) {
    const auto is_large = [&](size_t k) {
      return threads_for(estimate_arcs(rows, job.lab, job.cells[k]), rows.vertices) > 1;
    };
    std::atomic<bool> has_large = false;
    share_out(host_, count, threads, [&](size_t begin, size_t end, size_t thread) {
      const Tally own = tally(thread, rows.vertices);
      for (size_t k = begin; k < end; ++k) {
        if (is_large(k)) {
          has_large = true;
        } else {
          take_length(k, own.list(rows, members(job.lab, job.cells[k]), entries_of(k)));
        }
      }
    });
    for (size_t k = 0; has_large && k < count; ++k) {
      if (is_large(k)) take_length(k, list_cell(rows, job.lab, job.cells[k], entries_of(k)));
    }
  };
  starts_.reset(host_, count);
  list_all([](size_t /*k*/) { return nullptr; }, [&](size_t k, size_t length) { starts_[k] = length; });
  size_t total = 0;
  for (size_t& start : starts_) total += std::exchange(start, total);
  if (total > out.capacity) return total;
  list_all([&](size_t k) { return out.entries + starts_[k]; },
           [&](size_t k, size_t length) { out.ends[k] = starts_[k] + length; });
  return total;
}

size_t HostCounter::list(const Rows& rows, const CountJob& job, const CountLists& out) {
  const size_t threads = threads_for(estimate_arcs(rows, job), rows.vertices);
  reserve(threads, rows.vertices);
  if (threads > 2 && job.cells.size() > threads) return list_side_by_side(rows, job, threads, out);
  if (!surely_fits(rows, job, out.capacity)) {
    const size_t total = list_in_turn(rows, job, nullptr, nullptr);
    if (total > out.capacity) return total;
  }
  return list_in_turn(rows, job, out.entries, out.ends);
}

}  // namespace cellsplit
