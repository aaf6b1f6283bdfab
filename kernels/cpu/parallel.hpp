#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "common/hash.hpp"
#include "common/host.hpp"

namespace cellsplit {

int default_thread_count();

// Calls task(state, worker) for each worker, perhaps one after the other, and rethrows the first exception.
void run_on_workers(int workers, void (*task)(const void* state, int worker), const void* state);

// How many items a thread takes at once.
inline size_t grain_of(const Host& host, size_t usual) {
  return host.tuning.grain > 0 ? std::min<size_t>(usual, host.tuning.grain) : usual;
}

// Calls body(begin, end, worker) on ranges that cover [0, count), in no fixed order. `grain` is how many
// items are worth a thread; `worker` is below host.threads.
template <class Body>
void parallel_ranges(const Host& host, size_t count, size_t grain, const Body& body) {
  grain = grain_of(host, grain);
  if (host.threads == 1 || count < 2 * grain) {
    if (count > 0) body(size_t{0}, count, 0);
    return;
  }
  std::atomic<size_t> next = 0;
  const auto drain = [&](int worker) {
    for (size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
      body(begin, std::min(count, begin + grain), worker);
    }
  };
  run_on_workers(static_cast<int>(std::min<size_t>(host.threads, (count + grain - 1) / grain)),
                 [](const void* state, int worker) { (*static_cast<decltype(&drain)>(state))(worker); },
                 &drain);
}

// For loops that do a few nanoseconds of work an item.
constexpr size_t kLightGrain = 16384;

// For loops over rows: the grain that gives a thread about as much work.
inline size_t row_grain(size_t mean_degree) {
  return std::max<size_t>(1, 2 * kLightGrain / (mean_degree + 4));
}

template <class Body>
void parallel_for(const Host& host, size_t count, size_t grain, const Body& body) {
  parallel_ranges(host, count, grain, [&](size_t begin, size_t end, int /*worker*/) {
    for (size_t i = begin; i < end; ++i) body(i);
  });
}

// The lowest i with test(i), or `count`.
template <class Test>
size_t parallel_find(const Host& host, size_t count, size_t grain, const Test& test) {
  std::atomic<size_t> lowest = count;
  parallel_ranges(host, count, grain, [&](size_t begin, size_t end, int /*worker*/) {
    size_t known = lowest.load();
    if (known < begin) return;
    size_t i = begin;
    while (i < end && !test(i)) ++i;
    while (i < end && i < known && !lowest.compare_exchange_weak(known, i)) {
    }
  });
  return lowest;
}

// The sum of term(i), for integers.
template <class Term>
uint64_t parallel_sum(const Host& host, size_t count, size_t grain, const Term& term) {
  std::atomic<uint64_t> total = 0;
  parallel_ranges(host, count, grain, [&](size_t begin, size_t end, int /*worker*/) {
    uint64_t sum = 0;
    for (size_t i = begin; i < end; ++i) sum += term(i);
    total += sum;
  });
  return total;
}

// The sum that body(i, sum) adds up.
template <class Body>
Hash128 parallel_hash_sum(const Host& host, size_t count, size_t grain, const Body& body) {
  Hash128 total;
  parallel_ranges(host, count, grain, [&](size_t begin, size_t end, int /*worker*/) {
    Hash128 sum;
    for (size_t i = begin; i < end; ++i) body(i, sum);
    __atomic_fetch_add(&total.high, sum.high, __ATOMIC_RELAXED);
    __atomic_fetch_add(&total.low, sum.low, __ATOMIC_RELAXED);
  });
  return total;
}

// Calls emit(i, the sum of term(j) over j < i) for each i, and returns the whole sum.
template <class Term, class Emit>
uint64_t parallel_scan(const Host& host, size_t count, const Term& term, const Emit& emit) {
  constexpr size_t kMaxParts = 64;
  const size_t parts =
      host.threads == 1 ? 1 : std::clamp<size_t>(count / grain_of(host, kLightGrain), 1, kMaxParts);
  const auto sum_part = [&](size_t part, uint64_t sum, const auto& visit) {
    for (size_t i = count * part / parts, end = count * (part + 1) / parts; i < end; ++i) {
      const uint64_t value = term(i);
      visit(i, sum);
      sum += value;
    }
    return sum;
  };
  if (parts <= 2) {
    const uint64_t first = sum_part(0, 0, emit);
    return parts == 1 ? first : sum_part(1, first, emit);
  }
  uint64_t before[kMaxParts + 1] = {};
  parallel_for(host, parts, 1,
               [&](size_t part) { before[part + 1] = sum_part(part, 0, [](size_t, uint64_t) {}); });
  for (size_t part = 0; part < parts; ++part) before[part + 1] += before[part];
  parallel_for(host, parts, 1, [&](size_t part) { sum_part(part, before[part], emit); });
  return before[parts];
}

void parallel_copy(const Host& host, void* to, const void* from, size_t bytes);

}  // namespace cellsplit
