prism_tests(pr_base)
