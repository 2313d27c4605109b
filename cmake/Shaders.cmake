# prism_shaders(TARGET TABLE source...)
#
# Embeds the SPIR-V of each NAME.STAGE.slang in TARGET. The generated header "TABLE.h" declares
#     const uint32_t *TABLE(const char *name, size_t *size);
# which takes "NAME.STAGE" and gives the code and its size in bytes, or NULL.
#
# The SPIR-V is committed in assets/shaders with the hash of its sources. Only what is stale is compiled, so
# slangc is needed only by those who change a shader.
file(GLOB PRISM_FORMULAS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/shaders/pixel/*.h)
file(GLOB PRISM_GATHERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/shaders/gather/*.h)

function(prism_shaders target table)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${table})
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]" OUTPUT_VARIABLE sources)
    add_custom_command(
        OUTPUT ${stem}.c ${stem}.h
        COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/shaders.py embed ${stem} ${sources}
        DEPENDS ${PROJECT_SOURCE_DIR}/tools/shaders.py ${PROJECT_SOURCE_DIR}/tools/lists.py
            ${sources} ${PRISM_FORMULAS} ${PRISM_GATHERS}
        DEPFILE ${stem}.d
        COMMENT "Embedding shaders in ${table}"
        VERBATIM)
    target_sources(${target} PRIVATE ${stem}.c ${stem}.h)
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
