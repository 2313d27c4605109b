/* Passes whose shader is made at run time. They have a layout of their own: shaders/ops/external.h. */
#pragma once

#include <prism/pr_rhi.h>

#include "compile/pr_pass_list.h"

typedef struct PrExternalLayout {
    PrRhiDescriptorSetLayout *set;
    PrRhiPipelineLayout *pipeline;
} PrExternalLayout;

static inline bool prPassIsExternal(const PrPass *pass) {
    return pass->head && pass->head->kind == PR_OP_EXTERNAL;
}

/* Destroy it after a failure, too. */
PrStatus prExternalLayoutInit(PrExternalLayout *layout, PrRhiDevice *device, PrError *error);
void prExternalLayoutDestroy(PrExternalLayout *layout);

PrStatus prExternalCreatePipeline(const PrExternalLayout *layout, PrRhiDevice *device, const PrOp *op,
                                  PrRhiPipeline **pipeline, PrError *error);
