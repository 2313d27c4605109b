# A stand-in for the Vulkan loader, which the tests put ahead of the real one.
find_library(REAL_LOADER libvulkan.so.1 PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu REQUIRED)
add_library(failing_loader MODULE failing_loader.c)
target_compile_definitions(failing_loader PRIVATE REAL_LOADER="${REAL_LOADER}")
set_target_properties(failing_loader PROPERTIES
    OUTPUT_NAME vulkan SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
