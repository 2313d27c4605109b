prism_tests(pr_image)
