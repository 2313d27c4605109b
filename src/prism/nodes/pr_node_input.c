/* The input node. The loader feeds it with what the include gives. */
#include "nodes/pr_node_input.h"

#include "core/pr_lower.h"

static const PrParam params[] = {
    {PR_FIELD(PrInputSettings, optional), PR_PARAM_BOOL, "false",
     "An include may leave it out; it is then an empty picture."},
    {0},
};

static PrStatus lower(PrLowering *lowering, const void *settings, PrPicture *picture, PrError *error) {
    (void)picture;
    if (lowering->input_count || ((const PrInputSettings *)settings)->optional)
        return PR_OK;
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                  "nothing feeds this input; use the comp through an include node");
}

const PrNodeTypeEntry pr_node_input = {
    .name = "input",
    .group = "Reuse",
    .help = "A port of a comp that others include.",
    .notes = "The node's name is the name of the port.",
    .ports = {{"in", "Stands in while the comp is rendered on its own.", .optional = true}},
    .params = params,
    .settings_size = sizeof(PrInputSettings),
    .lower = lower,
};
