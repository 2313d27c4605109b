/* The Vulkan back ends. */
#include "backends/pr_backend.h"

PrStatus prGpuBackendCreate(const PrRendererDesc *desc, PrWorkers *workers, PrBackend **backend,
                            PrError *error) {
    (void)desc, (void)workers, (void)backend;
    return prFail(error, PR_ERROR_DEVICE, "this build has no Vulkan back end");
}
