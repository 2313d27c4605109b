find_file(VOLK_SOURCE volk.c REQUIRED)
set_source_files_properties(${VOLK_SOURCE} PROPERTIES COMPILE_OPTIONS -w)

file(GLOB sources CONFIGURE_DEPENDS *.c)
prism_module(rhi USES allocators LINKS ${CMAKE_DL_LIBS} SOURCES ${sources} ${VOLK_SOURCE})

# Apart, so that the frame graph's library needs no codec.
prism_module(rhi_ktx USES rhi image SOURCES ktx/pr_ktx_texture.c)
