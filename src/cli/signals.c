/* Turns signals into a request to stop, so that a render can remove its unfinished files. */
#include <signal.h>
#include <stdatomic.h>

#include "cli.h"

static atomic_int caught;

static void noteSignal(int number) {
    caught = number;
}

/* Does nothing, so that the write which raised the signal fails with an error instead. SIG_IGN would do the
 * same, but ffmpeg would inherit it. */
static void passSignal(int number) {
    (void)number;
}

/* A signal that the caller had ignored, as nohup does, stays so. */
static void handle(int number, void (*handler)(int)) {
    if (signal(number, handler) == SIG_IGN)
        signal(number, SIG_IGN);
}

void cliCatchSignals(void) {
    handle(SIGINT, noteSignal);
    handle(SIGTERM, noteSignal);
    handle(SIGHUP, noteSignal);
    handle(SIGPIPE, passSignal);
    handle(SIGXFSZ, passSignal);
}

bool cliCanceled(void *user) {
    (void)user;
    return caught != 0;
}

void cliResendSignal(void) {
    if (!caught)
        return;
    signal(caught, SIG_DFL);
    raise(caught);
}
