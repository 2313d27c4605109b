add_executable(release_1_0 program_1_0.c)
target_link_libraries(release_1_0 PRIVATE prism m)
add_test(NAME release_1_0 COMMAND release_1_0)
set_tests_properties(release_1_0 PROPERTIES ENVIRONMENT "${PRISM_TEST_ENVIRONMENT}")

add_executable(print_tables print_tables.c)
target_link_libraries(print_tables PRIVATE prism)

# release_program(VERSION NAME LIBRARY FOLDER): tests VERSION/programs/NAME.c on today's LIBRARY, run in FOLDER.
# It is built twice: on the release's own headers, as a binary of that time was, and on today's.
function(release_program version name library folder)
    set(frozen_headers ${CMAKE_CURRENT_SOURCE_DIR}/${version}/include)
    set(current_headers ${PROJECT_SOURCE_DIR}/include)
    foreach(headers frozen current)
        string(MAKE_C_IDENTIFIER release_${version}_${name}_${library}_${headers} target)
        add_executable(${target} ${version}/programs/${name}.c)
        target_include_directories(${target} PRIVATE ${${headers}_headers})
        target_link_libraries(${target} PRIVATE $<LINK_ONLY:${library}>)
        if(PRISM_SANITIZE)
            # Clang's runtime for C does not see operator new, so lsan.supp would miss the layers' own leaks.
            set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
        endif()
        add_test(NAME ${target} COMMAND ${target} WORKING_DIRECTORY ${folder})
        set_tests_properties(${target} PROPERTIES ENVIRONMENT "${PRISM_TEST_ENVIRONMENT}")
    endforeach()
endfunction()

release_program(1.0 compositor prism ${CMAKE_CURRENT_BINARY_DIR})
foreach(library prism prism_framegraph)
    release_program(1.0 planning ${library} ${CMAKE_CURRENT_BINARY_DIR})
    release_program(1.0 device ${library} ${CMAKE_CURRENT_SOURCE_DIR}/1.0/programs)
endforeach()
