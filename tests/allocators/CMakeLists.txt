prism_tests(pr_allocators)
