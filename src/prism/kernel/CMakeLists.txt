# Debian's glslang is many static libraries, which spirv.pc lists. conda-forge's is one, with no such file.
pkg_check_modules(spirv QUIET IMPORTED_TARGET GLOBAL spirv)
prism_module(kernel USES compile PACKAGES jansson
    LINKS $<IF:$<BOOL:${spirv_FOUND}>,PkgConfig::spirv,glslang> glslang-default-resource-limits ${CMAKE_DL_LIBS})

# The text that is compiled with each user's kernel, as a C initializer.
set(frame ${PROJECT_SOURCE_DIR}/src/shaders/user_kernel.slang)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${frame})
file(READ ${frame} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(CONFIGURE OUTPUT user_kernel.inc CONTENT ${bytes})
target_include_directories(pr_kernel PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
