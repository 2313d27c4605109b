find_package(astcenc REQUIRED CONFIG GLOBAL)
prism_module(image USES allocators LINKS astcenc::astcenc
    PACKAGES OpenColorIO OpenEXR libdeflate libisal jansson spng libjpeg libtiff-4 libzstd)
