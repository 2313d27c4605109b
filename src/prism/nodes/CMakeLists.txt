prism_module(nodes USES compile text kernel PACKAGES jansson)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
prism_derived_list(pr_nodes nodes node_types.h ${sources} ${PROJECT_SOURCE_DIR}/include/prism/pr_graph.h)
