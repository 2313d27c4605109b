/* Checks each shot of a list, and guards their files against one another. */
#include "render/pr_shot_check.h"

#include "render/pr_overwrite.h"
#include "render/pr_selection.h"

static bool isCanceled(const PrRenderDesc *desc) {
    return desc->canceled && desc->canceled(desc->user);
}

static void checkShot(PrListedShot *shot, const PrRenderDesc *desc) {
    prCheckDestroy(shot->check);
    shot->shown.error_count = shot->errors.count = shot->shown.warning_count = shot->warnings.count = 0;
    shot->shown.outcome = (PrError){0};
    PrLog log = prShotLog(shot);
    prRenderCheck(shot->graph, desc, &log, &shot->check, &shot->shown.outcome);
    shot->shown.check = shot->check;
}

static PrStatus checkEach(PrShots *shots, const PrRenderDesc *desc, PrError *error) {
    for (PrListedShot *shot = shots->items; shot < shots->items + shots->count; shot++) {
        shot->shown.status = "not_started";
        if (shot->graph && !isCanceled(desc))
            checkShot(shot, desc);
    }
    return isCanceled(desc) ? prFail(error, PR_ERROR_CANCELED, "canceled")
                            : prShotsRefuseSharedMistake(shots, error);
}

static int32_t firstFrame(const PrListedShot *shot) {
    return shot->check && shot->check->frame_count ? shot->check->frame_numbers[0] : 1;
}

/* The inputs that its nodes name, beyond those that the frames of this render read. */
static PrStatus claimNamed(PrClaims *claims, const PrListedShot *shot, const PrRenderDesc *desc,
                           PrError *error) {
    PrSelection selection = {0};
    PrStatus status = PR_OK;
    if (prSelectNodes(shot->graph, desc, &selection, &(PrError){0}) == PR_OK) {
        PrGuarded upstream = {shot->graph, selection.upstream, selection.upstream_count};
        status = prClaimNamedInputs(claims, &upstream, firstFrame(shot), shot->shown.label, error);
    }
    prSelectionDestroy(&selection);
    return status;
}

static PrStatus claimInputs(PrClaims *claims, const PrShots *shots, const PrRenderDesc *desc,
                            PrError *error) {
    for (const PrListedShot *shot = shots->items; shot < shots->items + shots->count; shot++) {
        if (!shot->check)
            continue;
        PR_TRY(claimNamed(claims, shot, desc, error));
        for (size_t i = 0; i < shot->check->reads.count; i++)
            PR_TRY(prClaimInput(claims, shot->check->reads.items[i], shot->shown.label, error));
    }
    if (shots->comp_path)
        PR_TRY(prClaimInput(claims, shots->comp_path, "every shot", error));
    return prClaimInput(claims, shots->list_path, "every shot", error);
}

static PrStatus claimOutputs(PrClaims *claims, const PrShots *shots, PrError *error) {
    for (const PrListedShot *shot = shots->items; shot < shots->items + shots->count; shot++)
        for (size_t i = 0; shot->check && i < shot->check->writes.count; i++)
            PR_TRY(prClaimOutput(claims, shot->check->writes.items[i], shot->shown.label, error));
    return PR_OK;
}

/* A report or a trace that is refused becomes NULL. */
static PrStatus claimRecord(PrClaims *claims, const PrShots *shots, const char **path, const char *owner,
                            PrError *error) {
    if (!*path)
        return PR_OK;
    PrStatus status = prClaimOutput(claims, *path, owner, error);
    for (const PrListedShot *shot = shots->items; status == PR_OK && shot < shots->items + shots->count;
         shot++)
        if (shot->graph)
            status = prRefuseRecord(shot->graph, firstFrame(shot), *path, NULL, error);
    *path = status == PR_OK ? *path : NULL;
    return status;
}

/* A report is written however the run ends, so it is guarded even after a failure. The last error stands. */
PrStatus prShotsCheck(PrShots *shots, PrRenderDesc *records, PrError *error) {
    PrClaims claims = {0};
    PrStatus status = checkEach(shots, records, error);
    PrStatus inputs = claimInputs(&claims, shots, records, error);
    if (inputs != PR_OK) {
        records->report = records->trace = NULL;
        status = inputs;
    }
    if (status == PR_OK)
        status = claimOutputs(&claims, shots, error);
    PrStatus report = claimRecord(&claims, shots, &records->report, "the report", error);
    PrStatus trace = claimRecord(&claims, shots, &records->trace, "the trace", error);
    prClaimsDestroy(&claims);
    return trace != PR_OK ? trace : report != PR_OK ? report : status;
}

PrStatus prShotListCheck(PrShotList *list, const PrRenderDesc *desc, PrError *error) {
    PrRenderDesc copy = desc ? *desc : (PrRenderDesc){0};
    return prShotsCheck((PrShots *)list, &copy, error);
}
