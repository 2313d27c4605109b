prism_module(image USES allocators PACKAGES OpenEXR libdeflate libisal jansson)
