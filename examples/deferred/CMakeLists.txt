add_executable(deferred deferred.c)
target_link_libraries(deferred PRIVATE prism_framegraph)

file(GLOB shaders CONFIGURE_DEPENDS shaders/*.vert.slang shaders/*.frag.slang)
prism_shaders(deferred deferredShader ${shaders})
