prism_module(graph USES allocators image)
