/* Which GPUs a scheduler has given this process. Vulkan's drivers ignore the variables that say so. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PR_UUID_BYTES = 16 };

/* Whether a list such as that of CUDA_VISIBLE_DEVICES names a GPU, by its `number` among those of its maker
 * or by the start of its UUID, as in "GPU-8932f937". As in CUDA, the list ends at the first entry that is
 * neither. */
bool prListNamesGpu(const char *list, uint32_t number, const uint8_t uuid[PR_UUID_BYTES]);

/* The variable that has that list for a PCI vendor's GPUs, or NULL. */
const char *prVisibleDevicesVariable(uint32_t vendor);
