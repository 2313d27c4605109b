# One libFuzzer program for each fuzz_*.c; tools/fuzz.sh builds and runs them. Without PRISM_FUZZ they are only
# compiled, which keeps them in step with the code.
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    if(PRISM_FUZZ)
        add_executable(${name} ${source})
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name} OBJECT ${source})
    endif()
    # A target links the module that its line "fuzz-module: NAME" names.
    file(STRINGS ${source} line REGEX "fuzz-module: " LIMIT_COUNT 1)
    string(REGEX REPLACE ".*fuzz-module: ([a-z]+).*" "\\1" module "${line}")
    target_link_libraries(${name} PRIVATE pr_${module})
endforeach()
