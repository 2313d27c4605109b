# A module is one folder of src/prism. The shared libraries are put together from modules; unit tests
# link the modules themselves, and so reach what the libraries hide.

# prism_module(NAME [USES module...] [PACKAGES pkg-config-name...] [LINKS library...] [SOURCES file...])
# The sources default to the C and C++ files of the calling folder and those below it.
function(prism_module name)
    cmake_parse_arguments(arg "" "" "USES;PACKAGES;LINKS;SOURCES" ${ARGN})
    if(NOT arg_SOURCES)
        file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS *.c *.cpp)
    endif()
    foreach(package ${arg_PACKAGES})
        if(NOT TARGET PkgConfig::${package})
            pkg_check_modules(${package} REQUIRED QUIET IMPORTED_TARGET GLOBAL ${package})
        endif()
        list(APPEND arg_LINKS PkgConfig::${package})
    endforeach()
    list(TRANSFORM arg_USES PREPEND pr_)

    add_library(pr_${name} STATIC ${arg_SOURCES})
    target_include_directories(pr_${name} PUBLIC
        ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src/prism ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(pr_${name} PUBLIC ${arg_USES} ${arg_LINKS})
    set_property(TARGET pr_${name} PROPERTY PRISM_LINKS ${arg_LINKS})
    set_property(GLOBAL APPEND PROPERTY PRISM_MODULES ${name})
endfunction()

# prism_derived_list(TARGET KIND HEADER source...): a header that tools/lists.py derives from those sources.
function(prism_derived_list target kind header)
    set(script ${PROJECT_SOURCE_DIR}/tools/lists.py)
    # Without this file, removing a source would leave nothing newer than the header.
    file(CONFIGURE OUTPUT ${kind}.sources CONTENT "${ARGN}")
    add_custom_command(
        OUTPUT ${header}
        COMMAND Python3::Interpreter ${script} ${kind} ${header}
        DEPENDS ${script} ${CMAKE_CURRENT_BINARY_DIR}/${kind}.sources ${ARGN}
        COMMENT "Listing the ${kind}"
        VERBATIM)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${header})
    target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# prism_library(NAME module...): a shared library that holds those modules.
function(prism_library name)
    add_library(${name} SHARED)
    foreach(module ${ARGN})
        get_property(links TARGET pr_${module} PROPERTY PRISM_LINKS)
        target_sources(${name} PRIVATE $<TARGET_OBJECTS:pr_${module}>)
        target_link_libraries(${name} PRIVATE ${links})
    endforeach()
    target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_options(${name} PRIVATE
        LINKER:--as-needed LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endfunction()

set(PRISM_TEST_ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache
    LSAN_OPTIONS=suppressions=${PROJECT_SOURCE_DIR}/tests/support/lsan.supp:print_suppressions=0)

# prism_tests(library...): one cmocka program for each test_*.c of the calling folder, named FOLDER_REST.
function(prism_tests)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
    file(GLOB sources CONFIGURE_DEPENDS test_*.c)
    foreach(source ${sources})
        get_filename_component(stem ${source} NAME_WE)
        string(REGEX REPLACE "^test" ${folder} name ${stem})
        add_executable(${name} ${source})
        target_link_libraries(${name} PRIVATE test_support ${ARGN})
        add_test(NAME ${name} COMMAND ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "${PRISM_TEST_ENVIRONMENT}")
    endforeach()
endfunction()

# prism_fail_allocations(TEST): for a test program that includes support/test_allocations.h.
function(prism_fail_allocations test)
    target_link_options(${test} PRIVATE
        LINKER:--wrap=malloc,--wrap=calloc,--wrap=aligned_alloc,--wrap=realloc,--wrap=reallocarray)
endfunction()
