pkg_check_modules(NAUTY REQUIRED IMPORTED_TARGET nauty)

add_executable(example_linked linked.c)
target_link_libraries(example_linked PRIVATE cellsplit PkgConfig::NAUTY)
add_test(NAME example_linked COMMAND example_linked)
set_tests_properties(example_linked PROPERTIES PASS_REGULAR_EXPRESSION "^0 6 \\| 2 4 \\| 3 \\| 1 5 \\|")

# This one takes the library's headers, but does not link it.
add_executable(example_dlopen dlopen.c)
target_include_directories(example_dlopen PRIVATE $<TARGET_PROPERTY:cellsplit,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(example_dlopen PRIVATE PkgConfig::NAUTY ${CMAKE_DL_LIBS})
add_test(NAME example_dlopen COMMAND example_dlopen $<TARGET_FILE:cellsplit>)
set_tests_properties(example_dlopen PROPERTIES PASS_REGULAR_EXPRESSION "^counts: 0 2 0 1 0 0 0\n")

add_executable(example_nauty_hook nauty_hook.c)
target_link_libraries(example_nauty_hook PRIVATE cellsplit PkgConfig::NAUTY)
add_test(NAME example_nauty_hook COMMAND example_nauty_hook)
set_tests_properties(example_nauty_hook PROPERTIES PASS_REGULAR_EXPRESSION "^group order 120, orbits 1\n")

add_executable(example_neural_net neural_net.c)
target_link_libraries(example_neural_net PRIVATE cellsplit)
add_test(NAME example_neural_net COMMAND example_neural_net)
set_tests_properties(example_neural_net PROPERTIES PASS_REGULAR_EXPRESSION "^XOR: 0 1 1 0\n")
