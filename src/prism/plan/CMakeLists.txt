prism_module(plan USES allocators)
