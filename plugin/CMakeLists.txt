pkg_check_modules(XXHASH REQUIRED libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(cellsplit_plugin STATIC ${sources})
target_include_directories(cellsplit_plugin PUBLIC .)
target_link_libraries(cellsplit_plugin PUBLIC cellsplit_kernels)
target_include_directories(cellsplit_plugin SYSTEM PRIVATE ${XXHASH_INCLUDE_DIRS})

# A feature folder names the libraries that only it needs.
file(GLOB feature_libraries CONFIGURE_DEPENDS */libraries.cmake)
foreach(feature IN LISTS feature_libraries)
  include(${feature})
endforeach()
