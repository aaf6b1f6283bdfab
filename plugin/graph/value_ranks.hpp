#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "common/error.hpp"
#include "common/hash.hpp"

namespace cellsplit {

// Numbers the distinct values that several threads come across, in ascending order.
class ValueRanks {
 public:
  explicit ValueRanks(int workers) : seen_(workers) {}

  void add(int worker, uint64_t value) {
    Seen& seen = seen_[worker];
    size_t& recent = seen.recent[(value * kGoldenRatio) >> 56];
    if (recent < seen.values.size() && seen.values[recent] == value) return;
    recent = seen.values.size();
    seen.values.push_back(value);
  }

  // Call after the last add().
  void finish() {
    for (const Seen& seen : seen_) values_.insert(values_.end(), seen.values.begin(), seen.values.end());
    seen_ = {};
    std::sort(values_.begin(), values_.end());
    values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
    if (values_.size() > kMostKindClasses)
      fail(Status::limit_exceeded, "the graph has over ", kMostKindClasses, " kinds of arc");
  }

  [[nodiscard]] const std::vector<uint64_t>& values() const { return values_; }
  [[nodiscard]] uint32_t rank(uint64_t value) const {
    return std::lower_bound(values_.begin(), values_.end(), value) - values_.begin();
  }

 private:
  struct Seen {
    std::array<size_t, 256> recent{};  // where in `values` a value with this hash was last put
    std::vector<uint64_t> values;
  };
  std::vector<Seen> seen_;
  std::vector<uint64_t> values_;
};

}  // namespace cellsplit
