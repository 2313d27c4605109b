/* Raising errors, passing them up and logging. */
#pragma once

#include <prism/pr_base.h>

PR_BEGIN_DECLS

#define PR_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))

/* Returns from the calling function if `call` fails. It suits only functions that have nothing to clean up.
 */
#define PR_TRY(call)                                                                                         \
    do {                                                                                                     \
        PrStatus tried_ = (call);                                                                            \
        if (tried_ != PR_OK)                                                                                 \
            return tried_;                                                                                   \
    } while (0)

/* Fills in `error` and gives `status`. A macro, so that analyzers see which status comes back. */
#define prFail(error, status, ...) (prErrorSet(error, status, __VA_ARGS__), (status))
#define prOutOfMemory(error) prFail(error, PR_ERROR_OUT_OF_MEMORY, "out of memory")

/* Control characters become spaces, so a message stays one line whatever text it quotes. */
void prErrorSet(PrError *error, PrStatus status, const char *format, ...) PR_PRINTF(3);

/* Puts "CONTEXT: " before the message. */
void prErrorPrefix(PrError *error, const char *format, ...) PR_PRINTF(2);

/* Fails with "WHAT: " and the text of errno, under the status that errno stands for. */
PrStatus prFailErrno(PrError *error, const char *format, ...) PR_PRINTF(2);

void prLogWrite(const PrLog *log, PrLogLevel level, const char *format, ...) PR_PRINTF(3);

PR_END_DECLS
