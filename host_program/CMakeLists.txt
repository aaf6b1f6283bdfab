find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(cellsplit_command ${sources})
set_target_properties(cellsplit_command PROPERTIES OUTPUT_NAME cellsplit)
target_link_libraries(cellsplit_command PRIVATE cellsplit CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
