prism_module(gpu USES core framegraph)
