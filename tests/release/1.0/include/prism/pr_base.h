/* What every part of Prism shares: errors, the log and rectangles.
 *
 * A function that can fail returns a PrStatus and takes a PrError last, which may be NULL. The library
 * never aborts, exits or prints. Destroy functions accept NULL. In a description struct, zero means the
 * default. */
#ifndef PRISM_PR_BASE_H
#define PRISM_PR_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PR_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define PR_BEGIN_DECLS extern "C" {
#define PR_END_DECLS }
#else
#define PR_BEGIN_DECLS
#define PR_END_DECLS
#endif

PR_BEGIN_DECLS

typedef enum PrStatus {
    PR_OK,
    PR_ERROR_OUT_OF_MEMORY,       /* of the host or of the device */
    PR_ERROR_INVALID_DESCRIPTION, /* an argument, a parameter or a comp is wrong */
    PR_ERROR_INVALID_STATE,       /* the call is not allowed now */
    PR_ERROR_STALE_HANDLE,
    PR_ERROR_CYCLE,
    PR_ERROR_LIMIT, /* past a stated limit, or a pool is exhausted */
    PR_ERROR_NOT_FOUND,
    PR_ERROR_IO,
    PR_ERROR_BAD_FILE, /* damaged or cut short */
    PR_ERROR_UNSUPPORTED,
    PR_ERROR_DEVICE, /* no driver, no device, or the device failed */
    PR_ERROR_CANCELED,
} PrStatus;

/* Written only on failure. The message is one line that names the cause. */
typedef struct PrError {
    PrStatus status;
    char message[1020];
} PrError;

typedef enum PrLogLevel {
    PR_LOG_ERROR,
    PR_LOG_WARNING,
    PR_LOG_INFO,
} PrLogLevel;

/* Receives one line at a time, from any thread. Without a callback, nothing is logged. */
typedef struct PrLog {
    void (*write)(void *user, PrLogLevel level, const char *message);
    void *user;
} PrLog;

/* The pixels x0 <= x < x1 and y0 <= y < y1, with y running down. */
typedef struct PrRect {
    int32_t x0, y0, x1, y1;
} PrRect;

/* The library's version, as "MAJOR.MINOR.PATCH". */
PR_API const char *prVersion(void);

PR_END_DECLS

#endif
