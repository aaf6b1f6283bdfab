find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
if(CELLSPLIT_HAS_CUDA)
  file(GLOB device_sources CONFIGURE_DEPENDS *_bench.cu)
endif()

add_executable(cellsplit_bench main.cpp bench.cpp ${sources} ${device_sources})
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0) # CLI11 is slow to optimize
target_link_libraries(cellsplit_bench PRIVATE cellsplit_support CLI11::CLI11)
target_compile_options(cellsplit_bench PRIVATE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda>")
