prism_module(nodes USES compile text kernel)
