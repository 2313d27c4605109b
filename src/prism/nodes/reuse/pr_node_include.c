/* The include node. The loader adds the other comp's nodes to the graph; this one passes on their result. */
#include "compile/pr_lower.h"

typedef struct Include {
    const char *file;
    const PrValue *vars;
} Include;

enum { PORT_IN, PORT_OUTPUT };

static const PrParam params[] = {
    {PR_FIELD(Include, file), PR_PARAM_PATH, NULL, "The comp to use.", .required = true},
    {PR_FIELD(Include, vars), PR_PARAM_MAP, NULL, "Values for its variables."},
    {0},
};

/* The main input is there for `bypass` alone. */
static PrStatus want(PrLowering *lowering, const void *settings, PrError *error) {
    (void)settings;
    for (const PrGraphEdge *edge = lowering->node->inputs; edge; edge = edge->next_input)
        if (edge->port == PORT_OUTPUT)
            return prLowerWant(lowering, edge, lowering->moment.frame, error);
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "an include works only in a comp that is loaded");
}

const PrNodeTypeEntry pr_node_include = {
    .name = "include",
    .group = "Reuse",
    .help = "Uses another comp as a node.",
    .notes =
        "Its ports are the names of that comp's `input` nodes, and its picture is that of the node which "
        "the comp names as `output`. Nodes inside go by `INCLUDE.NODE`, as in `--set look.cdl.slope=1.1`.",
    .ports = {[PORT_IN] = {"in", "Feeds the input named `in`; other inputs are fed likewise.",
                           .optional = true},
              [PORT_OUTPUT] = {"output", .optional = true}},
    .params = params,
    .settings_size = sizeof(Include),
    .want = want,
};
