prism_tests(pr_comp)
