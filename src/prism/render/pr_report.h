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

/* JSON holds only UTF-8, and a path may be any bytes. Unless they are UTF-8, all but ASCII become ?. */
json_t *prJsonText(const char *text);

/* `outcome` is how the render ended. The first gives only the report's `status` and `error`. */
json_t *prOutcomeJson(const PrError *outcome);
json_t *prReportJson(const PrReport *report, const PrError *outcome);

/* Adds the render's events to a list, with their times counted from `start`. */
void prReportAddEvents(const PrReport *report, double start, json_t *events);

/* Both release the JSON. */
PrStatus prReportSave(json_t *report, const char *path, PrError *error);
PrStatus prTraceSave(const PrRenderer *renderer, json_t *events, const char *path, PrError *error);

void prReportDestroy(PrReport *report);
