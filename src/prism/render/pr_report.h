/* The account of a render: the report as JSON, and the trace for Perfetto. */
#pragma once

#include <jansson.h>

#include "render/pr_renderer.h"

typedef enum PrFrameEnd {
    PR_FRAME_NOT_RENDERED,
    PR_FRAME_WRITTEN,
    PR_FRAME_SKIPPED,
    PR_FRAME_FAILED,
    PR_FRAME_CANCELED,
} PrFrameEnd;

/* How one frame went. `passes` and `files` are lists, or NULL when no report is wanted. */
typedef struct PrFrameAccount {
    PrFrameEnd end;
    bool in_movie;
    double seconds, device_ms;
    PrCodecCounts on_device;
    uint64_t non_finite_pixels, peak_texture_bytes;
    uint32_t tiles, peak_textures;
    json_t *passes, *files;
    char *error; /* from malloc */
} PrFrameAccount;

typedef struct PrReport {
    const PrRenderer *renderer;
    double start; /* as prNow gives it */
    const int32_t *frames;
    PrFrameAccount *accounts; /* one for each frame */
    size_t frame_count;
    uint32_t frames_in_flight;
    json_t *passes; /* of the last of the frames with the most */
    PrTrace *trace;
} PrReport;

void prAccountAddJob(PrFrameAccount *account, const PrJob *job);
void prAccountAddFile(PrFrameAccount *account, const char *path);

/* Takes the passes of a frame that has ended. Calls may not overlap. */
void prReportTakePasses(PrReport *report, PrFrameAccount *account);

/* `outcome` is how the render ended. */
PrStatus prReportWrite(const PrReport *report, const PrError *outcome, const char *path, PrError *error);
PrStatus prReportWriteTrace(const PrReport *report, const char *path, PrError *error);

void prReportDestroy(PrReport *report);
