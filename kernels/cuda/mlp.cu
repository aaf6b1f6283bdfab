// Sends each call on nets down the fastest path that can hold it.

#include "cuda/blas.cuh"
#include "cuda/mlp_paths.cuh"

namespace cellsplit {
namespace {

template <class Real>
class CudaNetKernels final : public NetKernels<Real> {
 public:
  explicit CudaNetKernels(CudaDevice& device) : device_(device), blas_(device) {}

  void train(const NetShape& shape, const Schedule& schedule, const Ensemble<Real>& ensemble,
             const Samples<Real>& samples, int epochs, double* losses) override {
    const DeviceScope entered = device_.scope();
    const Training<Real> training = {schedule, ensemble, samples, epochs, losses};
    if (!train_in_registers(device_, shape, training) && !train_on_chip(device_, shape, training))
      train_by_layers(blas_, shape, training);
  }

  void predict(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
               Real* outputs) override {
    if (nets == 0 || samples.count == 0) return;
    const DeviceScope entered = device_.scope();
    const Inference<Real> inference = {weights, nets, {samples.count, samples.inputs}, outputs};
    if (!predict_on_chip(device_, shape, inference)) predict_by_layers(blas_, shape, inference);
  }

  void evaluate(const NetShape& shape, const Real* weights, int nets, const Samples<Real>& samples,
                Real* losses) override {
    const DeviceScope entered = device_.scope();
    const Inference<Real> inference = {weights, nets, samples, losses};
    if (!evaluate_on_chip(device_, shape, inference)) evaluate_by_layers(blas_, shape, inference);
  }

  void evolve(const NetShape& shape, const EvolutionRules& rules, const Population<Real>& population,
              const Samples<Real>& samples, int generations) override {
    const DeviceScope entered = device_.scope();
    if (evolve_on_chip(device_, shape, rules, population, samples, generations)) return;
    for (int later = 0; later < generations; ++later)
      evolve_by_layers(blas_, shape, Succession<Real>::of(rules, population, later), samples);
  }

 private:
  CudaDevice& device_;
  Blas blas_;
};

}  // namespace

std::unique_ptr<NetKernels<float>> CudaDevice::make_float_net_kernels() {
  return std::make_unique<CudaNetKernels<float>>(*this);
}

std::unique_ptr<NetKernels<double>> CudaDevice::make_double_net_kernels() {
  return std::make_unique<CudaNetKernels<double>>(*this);
}

std::shared_ptr<void> CudaDevice::allocate_buffer(size_t bytes) {
  const DeviceScope entered = scope();
  return allocate<char>(bytes);
}

}  // namespace cellsplit
