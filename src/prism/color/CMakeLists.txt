prism_module(color USES allocators PACKAGES OpenColorIO lcms2)
