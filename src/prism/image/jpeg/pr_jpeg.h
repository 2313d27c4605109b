/* What the two halves of the JPEG format share. */
#pragma once

#include <setjmp.h>

#include "image/pr_raster.h"

#include <jpeglib.h> /* which needs stdio.h first */

/* libjpeg cannot return from a failure, so one fills in `error` and jumps. */
typedef struct PrJpegGuard {
    struct jpeg_error_mgr manager;
    jmp_buf jump;
    PrError error;
} PrJpegGuard;

/* Calls action(user), and returns how libjpeg failed if it did. `info->err` is set to the guard. Warnings
 * that mean lost pixels are failures. The action must have nothing that needs releasing in its own variables.
 */
PrStatus prJpegGuarded(j_common_ptr info, PrJpegGuard *guard, PrStatus (*action)(void *user, PrError *error),
                       void *user, PrError *error);

PrStatus prJpegPlan(const PrWriteOptions *options, PrImageSpec *spec, PrError *error);
PrStatus prJpegBegin(const PrWriteDesc *desc, const PrOutputFile *file, PrWorkers *workers, void **writer,
                     PrError *error);
