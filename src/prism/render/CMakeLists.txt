prism_module(render USES comp nodes cpu gpu PACKAGES jansson)
