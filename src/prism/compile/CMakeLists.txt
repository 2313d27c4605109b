prism_module(compile USES graph plan)
