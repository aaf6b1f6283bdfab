find_package(OpenMP REQUIRED COMPONENTS CXX)
# Tests and benchmarks see the public C API only.
find_package(Catch2 REQUIRED)
pkg_check_modules(NAUTY REQUIRED nauty)

# nauty is linked statically so that the binaries also run on a machine that only has the GPU.
find_library(NAUTY_ARCHIVE libnauty.a HINTS ${NAUTY_LIBRARY_DIRS} REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(cellsplit_support STATIC ${sources})
target_include_directories(cellsplit_support PUBLIC .)
target_include_directories(cellsplit_support SYSTEM PUBLIC ${NAUTY_INCLUDE_DIRS})
target_link_libraries(cellsplit_support PUBLIC cellsplit ${NAUTY_ARCHIVE} OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_compile_definitions(cellsplit_support PUBLIC
  CELLSPLIT_HAS_CUDA=$<BOOL:${CELLSPLIT_HAS_CUDA}>
  $<$<NOT:$<COMPILE_LANGUAGE:C>>:_Thread_local=thread_local>) # nauty's headers use C's keyword
if(CELLSPLIT_HAS_CUDA)
  target_link_libraries(cellsplit_support PUBLIC CUDA::cudart_static)
endif()

add_library(cellsplit_test_main OBJECT main.cpp)
target_link_libraries(cellsplit_test_main PUBLIC cellsplit_support Catch2::Catch2)
target_compile_options(cellsplit_test_main PRIVATE -O0)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp reference/*.cpp)
add_executable(cellsplit_tests ${sources})
target_link_libraries(cellsplit_tests PRIVATE cellsplit_test_main)
target_compile_options(cellsplit_tests PRIVATE -O1)
target_precompile_headers(cellsplit_tests PRIVATE testing.hpp)
if(TARGET cellsplit_command)
  add_dependencies(cellsplit_tests cellsplit_command)
endif()
add_test(NAME cellsplit_tests COMMAND cellsplit_tests)

add_subdirectory(bench)
