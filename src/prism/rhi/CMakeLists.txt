find_file(VOLK_SOURCE volk.c REQUIRED)
set_source_files_properties(${VOLK_SOURCE} PROPERTIES COMPILE_OPTIONS -w)

file(GLOB sources CONFIGURE_DEPENDS *.c)
prism_module(rhi USES allocators LINKS ${CMAKE_DL_LIBS} SOURCES ${sources} ${VOLK_SOURCE})
