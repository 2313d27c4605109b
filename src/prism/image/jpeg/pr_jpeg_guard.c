/* Turns libjpeg's failures into statuses. */
#include "image/jpeg/pr_jpeg.h"

#include <jerror.h>

static void fail(j_common_ptr info) {
    PrJpegGuard *guard = (PrJpegGuard *)info->err;
    PrError *error = &guard->error;
    char message[JMSG_LENGTH_MAX];
    info->err->format_message(info, message);
    switch (info->err->msg_code) {
    case JERR_OUT_OF_MEMORY:
    case JERR_FILE_WRITE: /* only ever to memory */ (void)prOutOfMemory(error); break;
    case JWRN_JPEG_EOF: prErrorSet(error, PR_ERROR_BAD_FILE, "the JPEG file is cut short"); break;
    case JERR_BAD_PRECISION:
        prErrorSet(error, PR_ERROR_UNSUPPORTED, "%d-bit JPEG files are not supported, only 8-bit ones",
                   info->err->msg_parm.i[0]);
        break;
    default: prErrorSet(error, PR_ERROR_BAD_FILE, "cannot decode the JPEG file: %s", message);
    }
    longjmp(guard->jump, 1);
}

static void warn(j_common_ptr info, int level) {
    int code = info->err->msg_code;
    bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                    code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
    if (level < 0 && !harmless)
        fail(info);
}

PrStatus prJpegGuarded(j_common_ptr info, PrJpegGuard *guard, PrStatus (*action)(void *user, PrError *error),
                       void *user, PrError *error) {
    info->err = jpeg_std_error(&guard->manager);
    guard->manager.error_exit = fail;
    guard->manager.emit_message = warn;
    if (setjmp(guard->jump))
        return prFail(error, guard->error.status, "%s", guard->error.message);
    return action(user, error);
}
