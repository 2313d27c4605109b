prism_module(nodes USES core)
