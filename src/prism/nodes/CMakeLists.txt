prism_module(nodes USES core PACKAGES spirv LINKS glslang-default-resource-limits)
