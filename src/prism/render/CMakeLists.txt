prism_module(render USES nodes cpu gpu PACKAGES jansson)
