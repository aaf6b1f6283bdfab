# A project of its own, because the whole library needs Clang's instrumentation. See run.sh.
cmake_minimum_required(VERSION 3.22)
project(cellsplit_fuzz LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CELLSPLIT_CUDA OFF CACHE BOOL "")
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
add_subdirectory(../.. cellsplit EXCLUDE_FROM_ALL)

add_executable(read_fuzzer read_fuzzer.cpp ../support/test_graph.cpp)
target_include_directories(read_fuzzer PRIVATE ..)
target_link_libraries(read_fuzzer PRIVATE cellsplit)
target_link_options(read_fuzzer PRIVATE -fsanitize=fuzzer)
