# The toolchain file for conda-forge's compiler and libraries, which `tools/conda.sh build` installs.
# The environment is never activated, so the compiler gets the flags of Settings.cmake and no others.
get_filename_component(PRISM_CONDA ${CMAKE_CURRENT_LIST_DIR}/../build/conda/build ABSOLUTE)

set(CMAKE_C_COMPILER ${PRISM_CONDA}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER ${PRISM_CONDA}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${PRISM_CONDA}/include)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${PRISM_CONDA}/include)
set(CMAKE_PREFIX_PATH ${PRISM_CONDA})
set(ENV{PKG_CONFIG_LIBDIR} ${PRISM_CONDA}/lib/pkgconfig:${PRISM_CONDA}/share/pkgconfig)

# The compiler links against glibc 2.28, but a few libraries were built for a later one. Their missing symbols are
# found in the host's glibc at run time. With new dtags, LD_LIBRARY_PATH comes before the environment's folder.
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,--allow-shlib-undefined,--enable-new-dtags)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,--no-undefined,--enable-new-dtags)
