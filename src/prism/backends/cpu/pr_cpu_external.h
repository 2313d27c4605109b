/* Passes whose head is a PR_OP_EXTERNAL. */
#pragma once

#include <pthread.h>

#include "backends/cpu/pr_cpu.h"
#include "backends/pr_backend.h"

/* A GPU back end on a software Vulkan device, started when a pass first has only SPIR-V to offer. */
typedef struct PrSoftwareDevice {
    pthread_mutex_t lock; /* one pass at a time: the device has threads of its own */
    PrBackend *backend;
} PrSoftwareDevice;

PrStatus prCpuRunExternal(const PrCpuLevel *level, PrSoftwareDevice *device, const PrCpuPass *work,
                          PrError *error);
