pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive zlib)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)

lacuna_layer(io USES formats)
target_include_directories(lacuna_io SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(lacuna_io PUBLIC PkgConfig::ARCHIVE)
