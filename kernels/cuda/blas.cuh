// Batched matrix products through cuBLAS, which is loaded when first needed.
#pragma once

#include <cstdint>

#include "cuda/device.cuh"

struct cublasLtContext;  // NOLINT(readability-identifier-naming)

namespace cellsplit {

// Row-major matrices that lie `stride` values apart.
template <class T>
struct Matrices {
  T* values;
  int64_t stride;
  bool transposed = false;
};

// A product of rows × depth and depth × columns, `count` times.
struct ProductSize {
  int count;
  int rows;
  int columns;
  int depth;
};

class Blas {
 public:
  explicit Blas(CudaDevice& device) : device_(device) {}
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  [[nodiscard]] CudaDevice& device() const { return device_; }

  // Sets c to a b, or adds that to it, in the full precision of Real. c is never transposed. A product's bits
  // depend neither on `count` nor on the addresses.
  template <class Real>
  void multiply(ProductSize size, Matrices<const Real> a, Matrices<const Real> b, Matrices<Real> c,
                bool add = false);

 private:
  CudaDevice& device_;
  cublasLtContext* handle_ = nullptr;
};

}  // namespace cellsplit
