prism_module(compile USES graph plan)
prism_derived_list(pr_compile functions pixel_functions.h ${PRISM_FORMULAS})
prism_derived_list(pr_compile gathers gather_functions.h ${PRISM_GATHERS})
