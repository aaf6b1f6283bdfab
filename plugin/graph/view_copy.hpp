#pragma once

#include "common/host_array.hpp"
#include "context.hpp"

namespace cellsplit {

struct TaggedView {
  GraphView view;
  Memory memory = Memory::host;
};

// Fails on a negative size, or an array that is missing or not where the tag says.
void require_arrays(Context& context, const TaggedView& tagged);

// A view together with the host arrays that it points at. Its rows are not checked yet.
struct ViewCopy {
  GraphView view;
  HostArray<size_t> starts;
  HostArray<int> degrees;
  HostArray<int> neighbors;
  HostArray<uint64_t> labels;
  HostArray<uint64_t> colors;

  // Points the view at the arrays.
  void seal(int vertices, bool directed);
};

ViewCopy download_view(Context& context, const GraphView& on_device);

}  // namespace cellsplit
