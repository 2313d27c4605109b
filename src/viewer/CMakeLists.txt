pkg_check_modules(window REQUIRED QUIET IMPORTED_TARGET glfw3 freetype2 fontconfig)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(prism_view ${sources} ../cli/arguments.c ../cli/help.c ../cli/messages.c ../cli/options.c)
target_link_libraries(prism_view PRIVATE prism PkgConfig::window Threads::Threads m)
target_compile_definitions(prism_view PRIVATE GLFW_INCLUDE_NONE) # no OpenGL headers
prism_shaders(prism_view viewerShader shaders/viewer_quad.vert.slang shaders/viewer_quad.frag.slang)
set_target_properties(prism_view PROPERTIES
    OUTPUT_NAME prism-view
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
