pkg_check_modules(json REQUIRED QUIET IMPORTED_TARGET jansson)

# Plans are declared as users declare them: on a frame graph, here without a device.
prism_tests(pr_framegraph PkgConfig::json)
