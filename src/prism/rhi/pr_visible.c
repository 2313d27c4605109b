/* Which GPUs a scheduler has given this process. */
#include "rhi/pr_visible.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NVIDIA = 0x10de, AMD = 0x1002 };

const char *prVisibleDevicesVariable(uint32_t vendor) {
    return vendor == NVIDIA ? "CUDA_VISIBLE_DEVICES" : vendor == AMD ? "ROCR_VISIBLE_DEVICES" : NULL;
}

bool prListNamesGpu(const char *list, uint32_t number, const uint8_t uuid[PR_UUID_BYTES]) {
    char name[48] = "GPU";
    for (size_t i = 0, used = 3; i < PR_UUID_BYTES; i++) {
        bool starts_group = i == 0 || i == 4 || i == 6 || i == 8 || i == 10;
        used += (size_t)snprintf(name + used, sizeof name - used, starts_group ? "-%02x" : "%02x", uuid[i]);
    }
    for (const char *entry = list; *entry; entry += *entry == ',') {
        size_t length = strcspn(entry, ",");
        bool is_number = length > 0 && strspn(entry, "0123456789") == length;
        if (is_number ? strtoul(entry, NULL, 10) == number
                      : length > 4 && strncasecmp(entry, name, length) == 0)
            return true;
        if (!is_number && strncasecmp(entry, "GPU-", 4) != 0)
            return false;
        entry += length;
    }
    return false;
}
