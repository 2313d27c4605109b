prism_module(track USES nodes)
