file(GLOB sources CONFIGURE_DEPENDS common/*.cpp cpu/*.cpp)
if(CELLSPLIT_HAS_CUDA)
  file(GLOB device_sources CONFIGURE_DEPENDS cuda/*.cu)
else()
  set(device_sources cuda/absent.cpp)
endif()

find_package(Boost CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

add_library(cellsplit_kernels STATIC ${sources} ${device_sources})
target_include_directories(cellsplit_kernels PUBLIC .)
target_link_libraries(cellsplit_kernels PRIVATE Boost::headers TBB::tbb)
target_compile_options(cellsplit_kernels PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda;-lineinfo>"
  $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)

include(cpu/mlp/instruction_sets.cmake)
