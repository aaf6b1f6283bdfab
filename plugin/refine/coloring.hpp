#pragma once

#include "common/host_array.hpp"
#include "common/refiner.hpp"
#include "cpu/sort.hpp"

namespace cellsplit {

// What tells vertices apart before any arc does. Both are host arrays, or null.
struct Coloring {
  const uint64_t* colors = nullptr;
  const uint32_t* loop_classes = nullptr;

  [[nodiscard]] bool is_blank() const { return colors == nullptr && loop_classes == nullptr; }
  [[nodiscard]] uint64_t color(int v) const { return colors != nullptr ? colors[v] : 0; }
  [[nodiscard]] uint32_t loop_class(int v) const { return loop_classes != nullptr ? loop_classes[v] : 0; }
  [[nodiscard]] bool agree(int v, int w) const {
    return color(v) == color(w) && loop_class(v) == loop_class(w);
  }
};

// Splits the cells of a partition by ascending color, then by loop class.
class ColorSplitter {
 public:
  // `given` is in host memory. The result is valid until the next call.
  PartitionInput split(Host& host, int vertices, const PartitionInput& given, const Coloring& coloring);

 private:
  HostArray<Keyed> items_;
  HostArray<Keyed> spare_;
  HostArray<int> lab_;
  HostArray<int> ptn_;
};

// Identifies the cell boundaries and colors of a partition in host memory whose cells each have one color.
Hash128 coloring_sum(const Host& host, int vertices, const PartitionInput& partition,
                     const Coloring& coloring);

}  // namespace cellsplit
