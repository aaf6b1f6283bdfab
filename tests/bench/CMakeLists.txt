find_package(CLI11 REQUIRED)

# Static for the same reason as nauty.
find_library(BLISS_ARCHIVE libbliss.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
if(CELLSPLIT_HAS_CUDA)
  file(GLOB device_sources CONFIGURE_DEPENDS *_bench.cu)
endif()

add_executable(cellsplit_bench main.cpp bench.cpp canon_peers.cpp ${sources} ${device_sources})
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimize
set_source_files_properties(canon_peers.cpp PROPERTIES COMPILE_DEFINITIONS BLISS_USE_GMP)
target_link_libraries(cellsplit_bench PRIVATE cellsplit_support CLI11::CLI11 ${BLISS_ARCHIVE} gmp)
target_compile_options(cellsplit_bench PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda>")

# The benchmark looks for its Python peers beside itself.
foreach(script mlp_jobs.py mlp_jax.py mlp_torch.py)
  configure_file(${script} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${script} COPYONLY)
endforeach()
