/* cmocka, and assertions about statuses and messages. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <prism/pr_base.h>

/* TEST(name) { ... } defines a test that needs no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Both expect a PrError named `error` in scope, which the call fills in. */
#define assert_ok(call) assertOutcome(call, &error, PR_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) assertOutcome(call, &error, status, words, __FILE__, __LINE__)

static inline void assertOutcome(PrStatus got, const PrError *error, PrStatus wanted, const char *words,
                                 const char *file, int line) {
    const char *message = got == PR_OK ? "" : error->message;
    if (got == wanted && strstr(message, words))
        return;
    print_error("wanted status %d \"%s\", got %d \"%s\"\n", wanted, words, got, message);
    _fail(file, line);
    __builtin_unreachable();
}
