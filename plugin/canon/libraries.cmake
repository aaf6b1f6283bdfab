pkg_check_modules(GMP REQUIRED IMPORTED_TARGET gmp)
target_link_libraries(cellsplit_plugin PRIVATE PkgConfig::GMP)
