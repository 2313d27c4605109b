/* prism devices. */
#include <prism/pr_rhi.h>

#include "cli.h"

enum { DEVICE_LIMIT = 64 };

static int run(const CliArguments *arguments) {
    (void)arguments;
    static const char *const types[] = {[PR_RHI_DEVICE_DISCRETE] = "discrete",
                                        [PR_RHI_DEVICE_INTEGRATED] = "integrated",
                                        [PR_RHI_DEVICE_SOFTWARE] = "software"};
    PrRhiDeviceInfo devices[DEVICE_LIMIT];
    uint32_t count;
    PrError error;
    if (prRhiListDevices(devices, DEVICE_LIMIT, &count, &error) != PR_OK) {
        printf("No GPU: %s\n", error.message);
        count = 0;
    }
    bool hardware = false;
    for (uint32_t i = 0; i < count && i < DEVICE_LIMIT; i++) {
        const PrRhiDeviceInfo *device = &devices[i];
        printf("%u  %s\n   %s, %.1f GiB, images up to %u pixels a side, %s\n", i, device->name,
               types[device->type], (double)device->memory / 0x1p30, device->max_image_size, device->driver);
        if (device->lacks)
            printf("   cannot be used: it lacks %s\n", device->lacks);
        hardware |= !device->lacks && device->type != PR_RHI_DEVICE_SOFTWARE;
    }
    printf("The default back end here is %s.\n", hardware ? "compute, or cpu for short renders" : "cpu");
    return CLI_OK;
}

const CliCommand cli_command_devices = {
    .name = "devices",
    .operands = "",
    .help = "List the GPUs that Vulkan offers.",
    .run = run,
};
