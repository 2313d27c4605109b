/* Macros with which the viewer raises errors and passes them up, as the library's own files do. */
#pragma once

#include <stdio.h>

#include <prism/pr_base.h>

#define TRY(call)                                                                                            \
    do {                                                                                                     \
        PrStatus tried = (call);                                                                             \
        if (tried != PR_OK)                                                                                  \
            return tried;                                                                                    \
    } while (0)

#define fail(error, code, ...)                                                                               \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (error)->status = (code))
#define outOfMemory(error) fail(error, PR_ERROR_OUT_OF_MEMORY, "out of memory")
