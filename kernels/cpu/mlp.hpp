#pragma once

#include <memory>

#include "common/host.hpp"
#include "common/mlp.hpp"

namespace cellsplit {

// The folder mlp/ is compiled once for each of these.
enum class InstructionSet { baseline, avx2, avx512 };

template <class Real, InstructionSet>
std::unique_ptr<NetKernels<Real>> make_net_kernels_for(Host& host);

template <class Real>
std::unique_ptr<NetKernels<Real>> make_host_net_kernels(Host& host) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return __builtin_cpu_supports("avx512dq") ? make_net_kernels_for<Real, InstructionSet::avx512>(host)
                                              : make_net_kernels_for<Real, InstructionSet::avx2>(host);
  }
#endif
  return make_net_kernels_for<Real, InstructionSet::baseline>(host);
}

}  // namespace cellsplit
