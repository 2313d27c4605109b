add_library(rhi_test_shaders STATIC)
prism_shaders(rhi_test_shaders testShader
    shaders/test_scale.comp.slang shaders/test_triangle.vert.slang shaders/test_paint.frag.slang
    shaders/test_mix.comp.slang shaders/test_mix.frag.slang)
target_include_directories(rhi_test_shaders PUBLIC ${CMAKE_CURRENT_BINARY_DIR})

prism_tests(pr_rhi rhi_test_shaders)
prism_fail_allocations(rhi_failures)

pkg_check_modules(windows REQUIRED QUIET IMPORTED_TARGET glfw3 x11)
target_link_libraries(rhi_swapchain PRIVATE pr_framegraph PkgConfig::windows)
target_link_libraries(rhi_ktx PRIVATE pr_rhi_ktx)
