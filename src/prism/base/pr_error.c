/* Raising errors, passing them up and logging. */
#include "base/pr_error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void formatLine(PrError *line, const char *format, va_list arguments) {
    vsnprintf(line->message, sizeof line->message, format, arguments);
    for (char *c = line->message; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
}

#define FORMAT_LINE(line, format)                                                                            \
    do {                                                                                                     \
        va_list arguments;                                                                                   \
        va_start(arguments, format);                                                                         \
        formatLine(line, format, arguments);                                                                 \
        va_end(arguments);                                                                                   \
    } while (0)

void prErrorSet(PrError *error, PrStatus status, const char *format, ...) {
    if (!error)
        return;
    PrError made = {.status = status}; /* a copy, since an argument may point into `error` */
    FORMAT_LINE(&made, format);
    *error = made;
}

void prErrorPrefix(PrError *error, const char *format, ...) {
    if (!error)
        return;
    PrError context;
    FORMAT_LINE(&context, format);
    prErrorSet(error, error->status, "%s: %s", context.message, error->message);
}

PrStatus prFailErrno(PrError *error, const char *format, ...) {
    int code = errno;
    PrStatus status = code == ENOENT   ? PR_ERROR_NOT_FOUND
                      : code == ENOMEM ? PR_ERROR_OUT_OF_MEMORY
                                       : PR_ERROR_IO;
    PrError what;
    FORMAT_LINE(&what, format);
    return prFail(error, status, "%s: %s", what.message, strerror(code));
}

void prLogWrite(const PrLog *log, PrLogLevel level, const char *format, ...) {
    if (!log || !log->write)
        return;
    PrError line;
    FORMAT_LINE(&line, format);
    log->write(log->user, level, line.message);
}
