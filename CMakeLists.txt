cmake_minimum_required(VERSION 3.22)
project(cellsplit VERSION 0.1.0 LANGUAGES C CXX)

option(CELLSPLIT_CUDA "Build the CUDA back end when nvcc is found" ON)
option(CELLSPLIT_TESTS "Build the tests, examples and benchmark" ${PROJECT_IS_TOP_LEVEL})
option(CELLSPLIT_WERROR "Treat warnings as errors" OFF)

include(cmake/Toolchain.cmake)

add_subdirectory(kernels)
add_subdirectory(plugin)
add_subdirectory(c_api)
add_subdirectory(host_program)
if(CELLSPLIT_TESTS)
  enable_testing()
  add_subdirectory(host_program/examples)
  add_subdirectory(tests)
endif()
