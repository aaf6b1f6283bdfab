// This uses cuBLAS's Lt interface, the one that lets the caller fix the algorithm.

#include "cuda/blas.cuh"

#include <cublasLt.h>
#include <dlfcn.h>

#include <string>

namespace cellsplit {
namespace {

void* find_symbol(const char* name) {
  const std::string file = "libcublasLt.so." + std::to_string(CUBLAS_VER_MAJOR);
  void* library = dlopen(file.c_str(), RTLD_NOW);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol == nullptr)
    fail(Status::no_device, "a net of this size needs cuBLAS on the GPU, which did not load: ", dlerror());
  return symbol;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): `member` is a declaration
#define FIND(member, name) decltype(&(name)) member = reinterpret_cast<decltype(&(name))>(find_symbol(#name))
struct Cublas {
  FIND(create, cublasLtCreate);
  FIND(destroy, cublasLtDestroy);
  FIND(status_text, cublasLtGetStatusString);
  FIND(create_product, cublasLtMatmulDescCreate);
  FIND(set_product, cublasLtMatmulDescSetAttribute);
  FIND(destroy_product, cublasLtMatmulDescDestroy);
  FIND(create_layout, cublasLtMatrixLayoutCreate);
  FIND(set_layout, cublasLtMatrixLayoutSetAttribute);
  FIND(destroy_layout, cublasLtMatrixLayoutDestroy);
  FIND(create_preference, cublasLtMatmulPreferenceCreate);
  FIND(set_preference, cublasLtMatmulPreferenceSetAttribute);
  FIND(destroy_preference, cublasLtMatmulPreferenceDestroy);
  FIND(choose, cublasLtMatmulAlgoGetHeuristic);
  FIND(multiply, cublasLtMatmul);
};
#undef FIND

const Cublas& cublas() {
  static const Cublas loaded;
  return loaded;
}

void check_blas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  if (status == CUBLAS_STATUS_ALLOC_FAILED) check(cudaErrorMemoryAllocation, "running cuBLAS");
  fail(Status::device_error, "cuBLAS failed: ", cublas().status_text(status));
}

// One of cuBLAS's bags of attributes.
template <class Opaque, class Attribute>
class Descriptor {
 public:
  using Setter = cublasStatus_t (*)(Opaque*, Attribute, const void*, size_t);
  using Destroyer = cublasStatus_t (*)(Opaque*);

  template <class Create, class... Arguments>
  Descriptor(Create create, Setter setter, Destroyer destroyer, Arguments... arguments)
      : setter_(setter), destroyer_(destroyer) {
    check_blas(create(&opaque_, arguments...));
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { destroyer_(opaque_); }

  template <class T>
  void set(Attribute attribute, T value) const {
    check_blas(setter_(opaque_, attribute, &value, sizeof value));
  }
  operator Opaque*() const { return opaque_; }

 private:
  Opaque* opaque_ = nullptr;
  Setter setter_;
  Destroyer destroyer_;
};

template <class Real>
constexpr cudaDataType kType = sizeof(Real) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;

// cuBLAS is column-major, so it sees the transpose of each matrix.
struct Layout : Descriptor<cublasLtMatrixLayoutOpaque_t, cublasLtMatrixLayoutAttribute_t> {
  template <class T>
  Layout(Matrices<T> matrices, int rows, int columns)
      : Descriptor(cublas().create_layout, cublas().set_layout, cublas().destroy_layout, kType<T>,
                   matrices.transposed ? rows : columns, matrices.transposed ? columns : rows,
                   matrices.transposed ? rows : columns) {
    set(CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matrices.stride);
  }
};

}  // namespace

Blas::~Blas() {
  if (handle_ == nullptr) return;
  const DeviceScope entered = device_.scope();
  cublas().destroy(handle_);
}

template <class Real>
void Blas::multiply(ProductSize size, Matrices<const Real> a, Matrices<const Real> b, Matrices<Real> c,
                    bool add) {
  const Cublas& api = cublas();
  if (handle_ == nullptr) check_blas(api.create(&handle_));
  const Descriptor product(api.create_product, api.set_product, api.destroy_product,
                           kType<Real> == CUDA_R_32F ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, kType<Real>);
  // The factors of a transposed product change places.
  product.set(CUBLASLT_MATMUL_DESC_TRANSA, b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
  product.set(CUBLASLT_MATMUL_DESC_TRANSB, a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N);
  const Layout left(b, size.depth, size.columns);
  const Layout right(a, size.rows, size.depth);
  const Layout result(c, size.rows, size.columns);
  const auto set_count = [&](int count) {
    for (const Layout* layout : {&left, &right, &result})
      layout->set(CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, count);
  };

  // The algorithm is chosen for the same count and the worst alignment every time.
  constexpr int kNominalCount = 2;
  const Descriptor preference(api.create_preference, api.set_preference, api.destroy_preference);
  for (const auto alignment :
       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
        CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES})
    preference.set(alignment, uint32_t{sizeof(Real)});
  preference.set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, uint32_t{CUBLASLT_REDUCTION_SCHEME_NONE});
  set_count(kNominalCount);
  cublasLtMatmulHeuristicResult_t choice{};
  int found = 0;
  check_blas(api.choose(handle_, product, left, right, result, result, preference, 1, &choice, &found));
  if (found == 0) check_blas(CUBLAS_STATUS_NOT_SUPPORTED);

  set_count(size.count);
  const Real one = 1;
  const Real kept = add ? 1 : 0;
  check_blas(api.multiply(handle_, product, &one, b.values, left, a.values, right, &kept, c.values, result,
                          c.values, result, &choice.algo, nullptr, 0, device_.stream()));
  ++device_.host().counters.launches;
}

template void Blas::multiply(ProductSize, Matrices<const float>, Matrices<const float>, Matrices<float>,
                             bool);
template void Blas::multiply(ProductSize, Matrices<const double>, Matrices<const double>, Matrices<double>,
                             bool);

}  // namespace cellsplit
