/* Makes the pipelines of OpenColorIO's shaders and of users' kernels. */
#include "backends/gpu/pr_gpu_external.h"

#include <stdlib.h>

#include "shaders/ops/external.h"

PrStatus prExternalLayoutInit(PrExternalLayout *layout, PrRhiDevice *device, PrError *error) {
    static const PrRhiBinding bindings[] = {
        {PR_EXTERNAL_OUTPUT, PR_RHI_DESCRIPTOR_STORAGE_TEXTURE},
        {PR_EXTERNAL_TABLE, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
        {PR_EXTERNAL_PARAMS, PR_RHI_DESCRIPTOR_UNIFORM_BUFFER},
        {PR_EXTERNAL_INPUTS, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE},
        {PR_EXTERNAL_INPUTS + 1, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE},
        {PR_EXTERNAL_INPUTS + 2, PR_RHI_DESCRIPTOR_SAMPLED_TEXTURE},
        {PR_EXTERNAL_CUT_SHORT, PR_RHI_DESCRIPTOR_STORAGE_BUFFER},
    };
    *layout = (PrExternalLayout){0};
    PR_TRY(prRhiCreateDescriptorSetLayout(device, bindings, PR_COUNT(bindings), &layout->set, error));
    PrRhiPipelineLayoutDesc desc = {{layout->set}, sizeof(PrExternalPushConstants)};
    return prRhiCreatePipelineLayout(device, &desc, &layout->pipeline, error);
}

void prExternalLayoutDestroy(PrExternalLayout *layout) {
    prRhiDestroyPipelineLayout(layout->pipeline);
    prRhiDestroyDescriptorSetLayout(layout->set);
}

PrStatus prExternalCreatePipeline(const PrExternalLayout *layout, PrRhiDevice *device, const PrOp *op,
                                  PrRhiPipeline **pipeline, PrError *error) {
    PrBytes code = {0};
    PrRhiShader *shader = NULL;
    PrStatus status = op->external.compile(op->external.user, &code, error);
    if (status == PR_OK)
        status = prRhiCreateShader(device, (const uint32_t *)code.data, code.size, &shader, error);
    PrRhiPipelineDesc desc = {op->node->name, layout->pipeline, .compute = shader};
    if (status == PR_OK)
        status = prRhiCreatePipeline(device, &desc, pipeline, error);
    if (status != PR_OK)
        prNodeBlame(op->node, error);
    prRhiDestroyShader(shader);
    free(code.data);
    return status;
}
