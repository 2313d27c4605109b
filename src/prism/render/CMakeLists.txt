prism_module(render USES comp nodes track cpu gpu PACKAGES jansson)
