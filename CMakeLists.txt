cmake_minimum_required(VERSION 3.25)
project(prism VERSION 1.0.0 DESCRIPTION "A node compositor on Vulkan and Slang" LANGUAGES C CXX)

option(PRISM_TESTS "Build the tests, examples and benchmarks" ON)
option(PRISM_WERROR "Treat compiler warnings as errors" OFF)
option(PRISM_FUZZ "Build the libFuzzer targets, with ASan and UBSan; needs Clang" OFF)
set(PRISM_SANITIZE "" CACHE STRING "The value of -fsanitize=, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Settings.cmake)
include(cmake/Modules.cmake)
include(cmake/Shaders.cmake)

# From the bottom up: a module uses only those before it.
foreach(module base allocators plan color image rhi framegraph graph compile text kernel nodes track backends comp render)
    add_subdirectory(src/prism/${module})
endforeach()

prism_library(prism_framegraph base allocators plan rhi framegraph)
get_property(all_modules GLOBAL PROPERTY PRISM_MODULES)
prism_library(prism ${all_modules})
add_library(prism::prism ALIAS prism)

add_subdirectory(src/cli)
add_subdirectory(src/viewer)
include(cmake/Install.cmake)

if(PRISM_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
    add_subdirectory(bench)
endif()
