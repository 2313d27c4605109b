prism_module(comp USES nodes PACKAGES yaml-0.1 jansson)
