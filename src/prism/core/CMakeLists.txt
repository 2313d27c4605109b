prism_module(core USES allocators plan image)
