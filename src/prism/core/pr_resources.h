/* What nodes keep from frame to frame: a parsed LUT, a font, a folder's listing, an open movie. */
#pragma once

#include "base/pr_error.h"

typedef struct PrResources PrResources;

typedef struct PrResourceType {
    PrStatus (*create)(const void *recipe, void **resource, PrError *error);
    void (*destroy)(void *resource);
} PrResourceType;

PrStatus prResourcesCreate(const PrLog *log, PrResources **resources, PrError *error);
void prResourcesDestroy(PrResources *resources);

/* The resource of this type and key, created from `recipe` the first time. Put the stamp of each file that
 * it comes from in the key. Any thread may call it, also from inside a `create`; threads share the result. */
PrStatus prResourceGet(PrResources *resources, const PrResourceType *type, uint64_t key, const void *recipe,
                       void **resource, PrError *error);

/* Destroys what has not been asked for in the last `sweeps` calls. No program may be alive. */
void prResourcesSweep(PrResources *resources, uint64_t sweeps);

/* Logs a warning, unless the same one was logged before. */
void prResourcesWarn(PrResources *resources, const char *message);
