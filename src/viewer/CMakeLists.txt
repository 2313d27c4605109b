pkg_check_modules(window REQUIRED QUIET IMPORTED_TARGET glfw3 freetype2 fontconfig jansson)

# Dear ImGui is the distribution's static library in every build, since its interface changes between versions.
# The parts that are linked need nothing of a glibc after 2.28. Its font packer is in stb.
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui REQUIRED)
find_library(IMGUI_LIBRARY libimgui.a PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu REQUIRED)
find_library(STB_LIBRARY libstb.a PATH_SUFFIXES ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
add_executable(prism_view ${sources} ../cli/arguments.c ../cli/help.c ../cli/messages.c ../cli/options.c)
target_include_directories(prism_view SYSTEM PRIVATE ${IMGUI_INCLUDE_DIR})
target_link_libraries(prism_view PRIVATE prism ${IMGUI_LIBRARY} ${STB_LIBRARY} PkgConfig::window Threads::Threads m)
target_compile_definitions(prism_view PRIVATE GLFW_INCLUDE_NONE) # no OpenGL headers
prism_shaders(prism_view viewerShader
    shaders/viewer_mesh.vert.slang shaders/viewer_mesh.frag.slang shaders/viewer_picture.frag.slang)
set_target_properties(prism_view PROPERTIES
    OUTPUT_NAME prism-view
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
