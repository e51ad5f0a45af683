# libFuzzer targets for the parsers: a project of its own, for Clang, that builds only what they
# need. The script `run` drives it.
cmake_minimum_required(VERSION 3.22)
project(LacunaFuzz LANGUAGES C CXX)

set(root ${PROJECT_SOURCE_DIR}/..)
set(LACUNA_SANITIZE address,undefined)
include(${root}/cmake/Settings.cmake)
include(${root}/cmake/Kernels.cmake)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive zlib)

file(GLOB core ${root}/src/core/*.c)
file(GLOB_RECURSE io ${root}/src/io/*.c ${root}/src/io/*.cpp)
list(FILTER core EXCLUDE REGEX "_kernels\\.c$")
list(FILTER io EXCLUDE REGEX "/io/generate/")

# Static, so that the linker leaves out whatever the parsers do not call.
add_library(lacuna_parsers STATIC harness.c ${core} ${io} ${root}/src/formats/compress.c)
lacuna_kernels(parsers ../src/formats/compress_kernels.c)
target_include_directories(lacuna_parsers PUBLIC ${root}/include ${root}/src)
target_compile_definitions(lacuna_parsers PRIVATE LAC_VERSION="fuzz")
target_compile_options(lacuna_parsers PUBLIC -O1 -g -fsanitize=fuzzer-no-link -Wno-pass-failed)
target_link_libraries(lacuna_parsers PUBLIC PkgConfig::ARCHIVE OpenMP::OpenMP_C Threads::Threads m)

foreach(target market boeing numpy packed)
    add_executable(fuzz-${target} ${target}.c)
    target_link_libraries(fuzz-${target} PRIVATE lacuna_parsers)
    target_link_options(fuzz-${target} PRIVATE -fsanitize=fuzzer)
endforeach()
