file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(cellsplit SHARED ${sources})
add_library(cellsplit::cellsplit ALIAS cellsplit)
target_include_directories(cellsplit PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(cellsplit PRIVATE cellsplit_plugin)
target_compile_definitions(cellsplit PRIVATE CELLSPLIT_VERSION_TEXT="${PROJECT_VERSION}")

# Hidden visibility alone leaks the symbols of static libraries. Worker threads and the CUDA runtime
# outlive a dlclose, so the code stays mapped.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(cellsplit PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
set_target_properties(cellsplit PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS ${exports})
