/* Standard error: failures, the library's log and progress. The stream's own lock guards the state here. */
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "cli.h"

enum { BAR_CELLS = 24 };

/* Seconds from one showing of progress to the next. */
static const double bar_interval = 0.05, line_interval = 1;

static PrError first_failure;
static char subject[256]; /* with its colon, or empty */
static bool bar_is_drawn;
static double last_shown = -INFINITY;

static void printLine(const char *kind, const char *message) {
    flockfile(stderr);
    fprintf(stderr, "%sprism: %s%s%s\n", bar_is_drawn ? "\r\033[K" : "", kind, subject, message);
    bar_is_drawn = false;
    if (!*kind && !*first_failure.message)
        snprintf(first_failure.message, sizeof first_failure.message, "%s", message);
    funlockfile(stderr);
}

void cliSetSubject(const char *text) {
    snprintf(subject, sizeof subject, "%s%s", text ? text : "", text ? ": " : "");
}

const char *cliFirstFailure(void) {
    return first_failure.message;
}

int cliFail(int status, const char *format, ...) {
    PrError error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    for (char *c = error.message; *c; c++) /* it stays one line, whatever it quotes */
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    printLine("", error.message);
    return status;
}

int cliExitStatus(PrStatus status) {
    bool wrong = status == PR_ERROR_INVALID_DESCRIPTION || status == PR_ERROR_CYCLE;
    return status == PR_OK ? CLI_OK : wrong ? CLI_WRONG : CLI_FAILED;
}

int cliLoadStatus(PrStatus status) {
    return status == PR_OK ? CLI_OK : status == PR_ERROR_OUT_OF_MEMORY ? CLI_FAILED : CLI_WRONG;
}

int cliOutcome(PrStatus status, const PrError *error) {
    return status == PR_OK ? CLI_OK : cliFail(cliExitStatus(status), "%s", error->message);
}

int cliFinish(int status) {
    if (fflush(stdout) != 0 || ferror(stdout))
        status = cliFail(CLI_FAILED, "cannot write to standard output: %s", strerror(errno));
    if (prRhiValidationCount())
        status = cliFail(CLI_VALIDATION, "Vulkan's validation layers gave %llu messages",
                         (unsigned long long)prRhiValidationCount());
    return status;
}

static void writeLog(void *user, PrLogLevel level, const char *message) {
    (void)user;
    if (level != PR_LOG_INFO)
        printLine(level == PR_LOG_WARNING ? "warning: " : "", message);
}

const PrLog cli_log = {writeLog};

static void describeProgress(const PrProgress *progress, char *text, size_t size) {
    char failed[40] = "", time[40];
    if (progress->frames_failed)
        snprintf(failed, sizeof failed, ", %zu failed", progress->frames_failed);
    double fps = (double)progress->frames_ended / fmax(progress->seconds, 1e-6);
    size_t rest = progress->frame_count - progress->frames_ended;
    long left = lround((double)rest / fps);
    if (rest)
        snprintf(time, sizeof time, "%ld:%02ld left", left / 60, left % 60);
    else
        snprintf(time, sizeof time, "%.2f s", progress->seconds);
    snprintf(text, size, "%zu of %zu frames (%zu%%)%s, %.*f fps, %s", progress->frames_ended,
             progress->frame_count, progress->frames_ended * 100 / progress->frame_count, failed,
             fps < 1 ? 3 : 1, fps, time);
}

/* A line that wrapped could not be drawn over, so it is cut to the terminal's width. */
static void drawBar(const PrProgress *progress, const char *text) {
    char bar[BAR_CELLS + 1] = "", line[512];
    for (size_t i = 0; i < BAR_CELLS; i++)
        bar[i] = i < progress->frames_ended * BAR_CELLS / progress->frame_count ? '#' : '.';
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    snprintf(line, sizeof line, "%s[%s] %s", subject, bar, text);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : (int)sizeof line, line);
    bar_is_drawn = true;
}

void cliShowProgress(void *user, const PrProgress *progress) {
    (void)user;
    bool terminal = isatty(STDERR_FILENO), last = progress->frames_ended == progress->frame_count;
    if (!last && progress->seconds < last_shown + (terminal ? bar_interval : line_interval))
        return;
    last_shown = progress->seconds;
    char text[200];
    describeProgress(progress, text, sizeof text);
    flockfile(stderr);
    if (terminal)
        drawBar(progress, text);
    else
        fprintf(stderr, "%s%s\n", subject, text);
    if (last)
        cliEndProgress();
    funlockfile(stderr);
}

void cliTellOpenJd(void *user, const PrProgress *progress) {
    (void)user;
    char text[200];
    describeProgress(progress, text, sizeof text);
    printf("openjd_progress: %.1f\nopenjd_status: %s\n",
           100.0 * (double)progress->frames_ended / (double)progress->frame_count, text);
    fflush(stdout);
}

void cliEndProgress(void) {
    flockfile(stderr);
    if (bar_is_drawn)
        fputc('\n', stderr);
    bar_is_drawn = false;
    last_shown = -INFINITY;
    funlockfile(stderr);
}
