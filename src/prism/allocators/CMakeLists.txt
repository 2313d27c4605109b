prism_module(allocators USES base)
