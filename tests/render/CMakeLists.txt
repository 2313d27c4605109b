prism_tests(prism m)
