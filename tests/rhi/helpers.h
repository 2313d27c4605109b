/* Steps that many tests of the RHI take. Each fails the test if it fails. */
#pragma once

#include "base/pr_util.h"
#include "support/test_device.h"
#include "support/test_error.h"
#include "testShader.h"

/* The push constants of shaders/test_paint.slang, and the reaches that cover half and all of an area. */
typedef struct Paint {
    float color[4], depth, reach;
} Paint;

enum { HALF = 2, ALL = 4 };

static inline PrRhiCommandList *begin(void) {
    PrRhiCommandList *list;
    assert_ok(prRhiBeginCommands(test_device, PR_RHI_QUEUE_MAIN, &list, &error));
    return list;
}

static inline uint64_t submit(PrRhiCommandList *list, bool held) {
    uint64_t serial;
    assert_ok(prRhiQueueSubmit(list, &(PrRhiSubmitDesc){.held = held}, &serial, &error));
    return serial;
}

static inline void finish(PrRhiCommandList *list) {
    assert_ok(prRhiWait(test_device, PR_RHI_QUEUE_MAIN, submit(list, false), &error));
}

static inline PrRhiTexture *newTexture(PrTextureDesc desc) {
    PrRhiTexture *texture;
    assert_ok(prRhiCreateTexture(test_device, &desc, NULL, &texture, &error));
    return texture;
}

static inline PrRhiBuffer *newBuffer(uint64_t size, PrMemory memory) {
    PrRhiBuffer *buffer;
    assert_ok(prRhiCreateBuffer(test_device, &(PrBufferDesc){size, memory}, NULL, &buffer, &error));
    return buffer;
}

static inline PrRhiBuffer *newUpload(const void *bytes, size_t size) {
    PrRhiBuffer *buffer = newBuffer(size, PR_MEMORY_UPLOAD);
    memcpy(prRhiBufferData(buffer), bytes, size);
    assert_ok(prRhiFlushBuffer(buffer, &error));
    return buffer;
}

static inline PrRhiShader *newShader(const char *name) {
    size_t size = 0;
    const uint32_t *code = testShader(name, &size);
    PrRhiShader *shader;
    assert_ok(prRhiCreateShader(test_device, code, size, &shader, &error));
    return shader;
}

static inline void barrier(PrRhiCommandList *list, PrRhiTexture *texture, PrAccess before, PrAccess after) {
    prRhiCmdBarriers(list, &(PrRhiBarrier){.texture = texture, .before = before, .after = after}, 1);
}

/* Leaves the texture in PR_ACCESS_COPY_DESTINATION, as does `upload`. */
static inline void clear(PrRhiCommandList *list, PrRhiTexture *texture, const float value[4]) {
    barrier(list, texture, PR_ACCESS_NONE, PR_ACCESS_COPY_DESTINATION);
    prRhiCmdClearTexture(list, texture, value);
}

static inline void upload(PrRhiCommandList *list, PrRhiTexture *texture, const void *bytes, size_t size) {
    PrRhiBuffer *staging = newUpload(bytes, size);
    barrier(list, texture, PR_ACCESS_NONE, PR_ACCESS_COPY_DESTINATION);
    prRhiCmdCopyBufferToTexture(list, &(PrRhiBufferRegion){staging}, &(PrRhiTextureRegion){texture});
    prRhiDestroyBuffer(staging);
}

/* Both finish the list. */
static inline void readBuffer(PrRhiCommandList *list, PrRhiBuffer *buffer, PrAccess last, void *bytes) {
    prRhiCmdBarriers(list, &(PrRhiBarrier){.buffer = buffer, .before = last, .after = PR_ACCESS_HOST_READ},
                     1);
    finish(list);
    assert_ok(prRhiInvalidateBuffer(buffer, &error));
    memcpy(bytes, prRhiBufferData(buffer), prRhiBufferDesc(buffer)->size);
}

static inline void readTexture(PrRhiCommandList *list, PrRhiTextureRegion region, PrAccess last, void *bytes,
                               size_t size) {
    PrRhiBuffer *buffer = newBuffer(size, PR_MEMORY_READBACK);
    barrier(list, region.texture, last, PR_ACCESS_COPY_SOURCE);
    prRhiCmdCopyTextureToBuffer(list, &region, &(PrRhiBufferRegion){buffer});
    readBuffer(list, buffer, PR_ACCESS_COPY_DESTINATION, bytes);
    prRhiDestroyBuffer(buffer);
}

#define assert_spoiled(list, status, words)                                                                  \
    assert_fails(prRhiQueueSubmit(list, NULL, NULL, &error), status, words)
