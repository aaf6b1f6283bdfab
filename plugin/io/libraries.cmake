find_package(ZLIB REQUIRED)
find_package(BZip2 REQUIRED)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET liblzma libzstd)
target_link_libraries(cellsplit_plugin PRIVATE ZLIB::ZLIB BZip2::BZip2 PkgConfig::CODECS)
