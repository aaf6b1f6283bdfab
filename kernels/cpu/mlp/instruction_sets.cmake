# Eigen picks its instructions when it is compiled, so the net kernels are compiled once for each set.
find_package(Eigen3 CONFIG REQUIRED)

# Each copy has its own namespaces, and -O3 inlines the few small functions that they share with other code.
# Otherwise the linker could hand a copy's instructions to a processor that lacks them.
function(add_net_kernels set)
  add_library(cellsplit_nets_${set} OBJECT ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels.cpp)
  target_include_directories(cellsplit_nets_${set} PRIVATE .)
  target_link_libraries(cellsplit_nets_${set} PRIVATE Eigen3::Eigen)
  target_compile_definitions(cellsplit_nets_${set} PRIVATE CELLSPLIT_SET=${set} Eigen=eigen_${set})
  target_compile_options(cellsplit_nets_${set} PRIVATE -O3 -fopenmp-simd -fno-math-errno -fno-trapping-math ${ARGN})
  target_sources(cellsplit_kernels PRIVATE $<TARGET_OBJECTS:cellsplit_nets_${set}>)
endfunction()

add_net_kernels(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_net_kernels(avx2 -mavx2 -mfma)
  add_net_kernels(avx512 -mavx512f -mavx512dq -mfma)
endif()
