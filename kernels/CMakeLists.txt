file(GLOB sources CONFIGURE_DEPENDS common/*.cpp cpu/*.cpp)
if(CELLSPLIT_HAS_CUDA)
  file(GLOB device_sources CONFIGURE_DEPENDS cuda/*.cu)
else()
  set(device_sources cuda/absent.cpp)
endif()

find_package(Boost CONFIG REQUIRED)

add_library(cellsplit_kernels STATIC ${sources} ${device_sources})
target_include_directories(cellsplit_kernels PUBLIC .)
target_link_libraries(cellsplit_kernels PUBLIC OpenMP::OpenMP_CXX PRIVATE Boost::headers)
target_compile_options(cellsplit_kernels PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda;-lineinfo;-Xcompiler=${OpenMP_CXX_FLAGS}>")
