if(NOT TARGET pr_render)
    return()
endif()
if(NOT TARGET PkgConfig::jansson)
    pkg_check_modules(jansson REQUIRED QUIET IMPORTED_TARGET jansson)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(prism_cli ${sources})
target_link_libraries(prism_cli PRIVATE prism PkgConfig::jansson m)
set_target_properties(prism_cli PROPERTIES
    OUTPUT_NAME prism
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH "$ORIGIN;$ORIGIN/../lib")
