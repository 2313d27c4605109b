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
foreach(module base allocators plan image rhi framegraph core nodes backends comp render)
    if(EXISTS ${PROJECT_SOURCE_DIR}/src/prism/${module}/CMakeLists.txt)
        add_subdirectory(src/prism/${module})
    endif()
endforeach()

prism_library(prism_framegraph base allocators plan rhi framegraph)
get_property(all_modules GLOBAL PROPERTY PRISM_MODULES)
prism_library(prism ${all_modules})

foreach(folder src/cli src/viewer)
    if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endforeach()

include(cmake/Install.cmake)

if(PRISM_TESTS)
    enable_testing()
    foreach(folder tests examples bench)
        if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
            add_subdirectory(${folder})
        endif()
    endforeach()
endif()
