prism_module(compile USES graph plan)
prism_derived_list(pr_compile functions pixel_functions.h ${PRISM_FORMULAS})
