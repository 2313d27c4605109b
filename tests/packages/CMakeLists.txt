# The packages' test and packer compile these two themselves. Compiling them here too keeps them in step with the
# headers, and tells clang-tidy their flags.
add_library(package_sources OBJECT host.cpp ${PROJECT_SOURCE_DIR}/tools/pack/old_glibc.c)
target_link_libraries(package_sources PRIVATE pr_image)
