/* Renders the shots of a list one after another on one renderer, and reports how each ended. */
#include <string.h>

#include "render/pr_render.h"
#include "render/pr_shot_check.h"

/* Ending a shot's render is one sweep of the assets, and a second follows it. So this keeps only what that
 * shot used: the next one finds the fonts and LUTs ready, and the open movies of earlier shots do not pile
 * up. */
enum { SHOT_ASSET_AGE = 2 };

typedef struct Run {
    PrRenderer *renderer;
    PrShots *shots;
    PrRenderDesc desc;
    void (*changed)(void *user, const PrShot *shot);
    PrRunPart part;
    json_t *accounts; /* the report's list of shots, or NULL */
    size_t failed;
} Run;

static bool isCanceled(const Run *run) {
    return run->desc.canceled && run->desc.canceled(run->desc.user);
}

static void setStatus(const Run *run, PrShot *shot, const char *status) {
    shot->status = status;
    if (run->changed)
        run->changed(run->desc.user, shot);
}

/* The check has seen which shots cannot be completed. Those are not begun, unless their other frames are
 * wanted. */
static size_t framesToRender(const Run *run, const PrListedShot *shot) {
    PrStatus checked = shot->shown.outcome.status;
    bool goes = checked == PR_OK || (run->desc.keep_going && checked != PR_ERROR_INVALID_DESCRIPTION);
    return shot->check && goes ? PR_MAX(shot->check->frame_count, 1) : 0;
}

/* Fails only if the later shots are not to be started. */
static PrStatus renderShot(Run *run, PrListedShot *listed, PrError *error) {
    PrShot *shot = &listed->shown;
    if (isCanceled(run))
        return prFail(error, PR_ERROR_CANCELED, "canceled");
    size_t frames = framesToRender(run, listed);
    if (frames) {
        run->part.later_frames -= frames;
        shot->outcome = (PrError){0};
        setStatus(run, shot, "rendering");
        prRenderPart(run->renderer, listed->graph, &run->desc, &run->part, &shot->outcome);
        prAssetsSweep(run->renderer->assets, SHOT_ASSET_AGE);
    }
    if (shot->outcome.status == PR_OK) {
        setStatus(run, shot, run->part.wrote ? "written" : "skipped");
        return PR_OK;
    }
    if (frames && isCanceled(run)) { /* Ctrl+C may have reached ffmpeg first, and so look like a failure */
        prErrorSet(&shot->outcome, PR_ERROR_CANCELED, "canceled");
        setStatus(run, shot, "canceled");
        return prFail(error, PR_ERROR_CANCELED, "canceled");
    }
    run->failed++;
    setStatus(run, shot, "failed");
    if (frames && shot->outcome.status == PR_ERROR_DEVICE)
        return prFail(error, PR_ERROR_DEVICE, "the device failed, so no further shot was started");
    return PR_OK;
}

/* Takes the report of the shot's render, if it had one. */
static void addAccount(Run *run, const PrShot *shot) {
    json_t *render = run->part.report;
    run->part.report = NULL;
    if (!run->accounts)
        return;
    bool failed = shot->outcome.status != PR_OK && strcmp(shot->status, "not_started") != 0;
    json_t *account =
        json_pack("{so si ss so*}", "name", prJsonText(shot->name), "line", shot->line, "status",
                  shot->status, "error", failed ? prJsonText(shot->outcome.message) : NULL);
    if (render)
        json_object_update_missing(account, render);
    else
        json_object_set_new(account, "frames", json_array());
    json_decref(render);
    json_array_append_new(run->accounts, account);
}

/* `outcome` is how the check ended, and becomes how the run did. */
static void renderShots(Run *run, PrError *outcome) {
    PrShots *shots = run->shots;
    for (size_t i = 0; i < shots->count; i++)
        run->part.later_frames += framesToRender(run, &shots->items[i]);
    for (PrListedShot *shot = shots->items; shot < shots->items + shots->count; shot++) {
        if (outcome->status == PR_OK)
            outcome->status = renderShot(run, shot, outcome);
        addAccount(run, &shot->shown);
    }
}

static PrStatus writeReport(const Run *run, PrError outcome, PrError *error) {
    if (outcome.status == PR_OK && run->failed)
        prErrorSet(&outcome, PR_ERROR_IO, "%zu of %zu shots failed", run->failed, run->shots->count);
    json_t *report = prOutcomeJson(&outcome);
    json_object_set_new(report, "seconds", json_real(prNow() - run->part.start));
    json_object_set(report, "shots", run->accounts);
    return prReportSave(report, run->desc.report, error);
}

PrStatus prShotListRender(PrRenderer *renderer, PrShotList *list, const PrRenderDesc *desc,
                          void (*changed)(void *user, const PrShot *shot), PrError *error) {
    Run run = {renderer, (PrShots *)list, desc ? *desc : (PrRenderDesc){0}, changed, {prNow()}};
    PrError outcome = {0}, failure;
    outcome.status = prShotsCheck(run.shots, &run.desc, &outcome);
    run.accounts = run.desc.report ? json_array() : NULL;
    run.part.events = run.desc.trace ? json_array() : NULL;
    renderShots(&run, &outcome);
    if (run.desc.trace && prTraceSave(renderer, run.part.events, run.desc.trace, &failure) != PR_OK &&
        outcome.status == PR_OK)
        outcome = failure;
    if (run.desc.report && writeReport(&run, outcome, &failure) != PR_OK && outcome.status == PR_OK)
        outcome = failure;
    json_decref(run.accounts);
    if (error && outcome.status != PR_OK)
        *error = outcome;
    return outcome.status;
}
