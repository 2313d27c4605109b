# In the conda-forge build these two are the distribution's, linked into the environment without their CMake and
# pkg-config files.
find_library(ASTCENC_LIBRARY astcenc REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)
prism_module(image USES color LINKS ${ASTCENC_LIBRARY} ${SPNG_LIBRARY}
    PACKAGES OpenEXR libdeflate libisal jansson libjpeg libtiff-4 libzstd)
target_compile_definitions(pr_image PRIVATE ASTCENC_DYNAMIC_LIBRARY)
