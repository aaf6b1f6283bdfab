#include "common/refiner.hpp"
#include "cuda/device.cuh"

namespace cellsplit {

std::unique_ptr<Refiner> CudaDevice::make_refiner() {
  fail(Status::internal_error, "refinement is not built yet");
}

}  // namespace cellsplit
