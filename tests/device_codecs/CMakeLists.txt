# The shaders that parse files, compiled for the host. The tests here and fuzzers compare them with other decoders.
pkg_check_modules(zlib REQUIRED QUIET IMPORTED_TARGET GLOBAL zlib)
add_library(pr_shaders STATIC inflate_on_host.c deflate_on_host.c grain_on_host.c huffman_on_host.c)
target_include_directories(pr_shaders PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
    ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pr_shaders PUBLIC pr_gpu PkgConfig::zlib)
prism_tests(pr_shaders pr_image)
