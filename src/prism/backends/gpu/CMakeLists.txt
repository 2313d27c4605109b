prism_module(gpu USES compile framegraph)
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/shaders/*.*.slang
    ${PROJECT_SOURCE_DIR}/src/shaders/codecs/*.*.slang)
prism_shaders(pr_gpu prShaderCode ${shaders})
