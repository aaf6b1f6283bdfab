#pragma once

#include "bench/bench.hpp"

namespace cellsplit::test {

// The rows with large cells and results on the device. Only builds with CUDA have it.
void run_device_counts(Bench& bench);

}  // namespace cellsplit::test
