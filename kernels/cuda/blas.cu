#include "cuda/blas.cuh"

#include <cublas_v2.h>
#include <dlfcn.h>

#include <string>
#include <tuple>

namespace cellsplit {
namespace {

void* find_symbol(const char* name) {
  const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  void* library = dlopen(file.c_str(), RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr)
    fail(Status::no_device, "a net of this size needs cuBLAS on the GPU, which did not load: ", dlerror());
  return symbol;
}

template <class Function>
Function* find(const char* name) {
  return reinterpret_cast<Function*>(find_symbol(name));
}

struct Cublas {
  decltype(&cublasCreate_v2) create = find<decltype(cublasCreate_v2)>("cublasCreate_v2");
  decltype(&cublasDestroy_v2) destroy = find<decltype(cublasDestroy_v2)>("cublasDestroy_v2");
  decltype(&cublasSetStream_v2) set_stream = find<decltype(cublasSetStream_v2)>("cublasSetStream_v2");
  decltype(&cublasGetStatusString) text = find<decltype(cublasGetStatusString)>("cublasGetStatusString");
  decltype(&cublasSgemmStridedBatched) multiply_floats =
      find<decltype(cublasSgemmStridedBatched)>("cublasSgemmStridedBatched");
  decltype(&cublasDgemmStridedBatched) multiply_doubles =
      find<decltype(cublasDgemmStridedBatched)>("cublasDgemmStridedBatched");
};

const Cublas& cublas() {
  static const Cublas loaded;
  return loaded;
}

void check_blas(cublasStatus_t status, const char* doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) check(cudaErrorMemoryAllocation, doing);
  fail(Status::device_error, "cuBLAS failed while ", doing, ": ", cublas().text(status));
}

}  // namespace

Blas::~Blas() {
  if (handle_ == nullptr) return;
  const DeviceScope entered = device_.scope();
  cublas().destroy(handle_);
}

cublasContext* Blas::handle() {
  if (handle_ == nullptr) {
    check_blas(cublas().create(&handle_), "starting cuBLAS");
    check_blas(cublas().set_stream(handle_, device_.stream()), "starting cuBLAS");
  }
  return handle_;
}

template <class Real>
void Blas::multiply(ProductSize size, Matrices<const Real> a, Matrices<const Real> b, Matrices<Real> c,
                    bool add) {
  const auto gemm = std::get<std::is_same_v<Real, float> ? 0 : 1>(
      std::tuple(cublas().multiply_floats, cublas().multiply_doubles));
  const auto operation = [](bool transposed) { return transposed ? CUBLAS_OP_T : CUBLAS_OP_N; };
  const Real one = 1;
  const Real kept = add ? 1 : 0;
  // cuBLAS is column-major, so it sees the transpose of each, and the factors change places.
  check_blas(gemm(handle(), operation(b.transposed), operation(a.transposed), size.columns, size.rows,
                  size.depth, &one, b.values, b.transposed ? size.depth : size.columns, b.stride, a.values,
                  a.transposed ? size.rows : size.depth, a.stride, &kept, c.values, size.columns, c.stride,
                  size.count),
             "multiplying matrices");
  ++device_.host().counters.launches;
}

template void Blas::multiply(ProductSize, Matrices<const float>, Matrices<const float>, Matrices<float>,
                             bool);
template void Blas::multiply(ProductSize, Matrices<const double>, Matrices<const double>, Matrices<double>,
                             bool);

}  // namespace cellsplit
