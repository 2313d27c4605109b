/* Replaces the ${...} in text. */
#include "graph/pr_tokens.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_util.h"
#include "image/pr_metadata.h"

/* The most bytes of a text. Variables may be made of variables, so without a limit a short comp could double
 * a text again and again. */
enum { TEXT_LIMIT = 1 << 20 };

typedef PR_ARRAY(char) Text;

static PrStatus append(Text *text, const char *more, size_t length, PrError *error) {
    if (text->count + length > TEXT_LIMIT)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the text is longer than the limit of %d bytes",
                      TEXT_LIMIT);
    if (!prArrayReserve(text, text->count + length + 1))
        return prOutOfMemory(error);
    memcpy(text->items + text->count, more, length);
    text->count += length;
    text->items[text->count] = 0;
    return PR_OK;
}

static PrStatus replaceInto(Text *result, const char *at, const char *dollars, PrTokenLookup lookup,
                            void *user, PrError *error) {
    for (;;) {
        size_t plain = strcspn(at, "$");
        PR_TRY(append(result, at, plain, error));
        at += plain;
        if (!*at)
            return PR_OK;
        const char *piece = at[1] == '$' ? dollars : "$";
        size_t length = at[1] == '$' ? 2 : 1;
        if (at[1] == '{') {
            char name[256] = "";
            length = strcspn(at, "}") + 1;
            if (!at[length - 1] || length - 3 >= sizeof name)
                return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                              "'%.40s' has no closing }; write $$ for a plain $", at);
            memcpy(name, at + 2, length - 3);
            PR_TRY(lookup(user, name, &piece, error));
        }
        PR_TRY(append(result, piece, strlen(piece), error));
        at += length;
    }
}

PrStatus prTokensReplace(const char *text, const char *dollars, PrTokenLookup lookup, void *user,
                         PrArena *arena, const char **result, PrError *error) {
    Text made = {0};
    PrStatus status = replaceInto(&made, text, dollars, lookup, user, error);
    *result = status == PR_OK ? prArenaText(arena, made.items) : NULL;
    free(made.items);
    return status == PR_OK && !*result ? prOutOfMemory(error) : status;
}

/* The digits that ${frame} or ${frame:04} asks for, or -1 for another name. */
static int frameWidth(const char *name) {
    if (strcmp(name, "frame") == 0)
        return 0;
    if (strncmp(name, "frame:", 6) != 0)
        return -1;
    size_t digits = strspn(name + 6, "0123456789");
    return digits && digits <= 2 && !name[6 + digits] ? (int)strtol(name + 6, NULL, 10) : -1;
}

static const char source_timecode[] = "timecode:source";

static bool isTimecode(const char *name) {
    return strcmp(name, "timecode") == 0 || strcmp(name, source_timecode) == 0;
}

bool prTokenIsPerFrame(const char *name) {
    return frameWidth(name) >= 0 || isTimecode(name) || strncmp(name, "meta:", 5) == 0;
}

typedef struct Filling {
    PrMoment moment;
    PrArena *arena;
    bool varies;
} Filling;

static PrStatus fillToken(void *user, const char *name, const char **text, PrError *error) {
    Filling *filling = user;
    if (!prTokenIsPerFrame(name))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "unknown token ${%s}; write $$ for a plain $",
                      name);
    filling->varies = true;
    long long frame = llround(filling->moment.frame);
    char timecode[PR_TIMECODE_SIZE];
    PrTimecode own;
    if (frameWidth(name) >= 0)
        *text = prArenaPrint(filling->arena, "%0*lld", frameWidth(name), frame);
    else if (strcmp(name, source_timecode) == 0 && prMetadataGetTimecode(filling->moment.metadata, &own))
        *text = prArenaText(filling->arena, prTimecodePrint(own, timecode));
    else if (isTimecode(name))
        *text = prArenaText(filling->arena, prTimecodeText(frame, filling->moment.fps, timecode));
    else if (filling->moment.metadata)
        return prMetadataText(filling->moment.metadata, name + strlen("meta:"), filling->arena, text, error);
    else
        *text = "";
    return *text ? PR_OK : prOutOfMemory(error);
}

PrStatus prTokensFill(const char *text, PrMoment moment, PrArena *arena, const char **result, bool *varies,
                      PrError *error) {
    Filling filling = {moment, arena};
    PrStatus status = prTokensReplace(text, "$", fillToken, &filling, arena, result, error);
    if (varies)
        *varies |= filling.varies;
    return status;
}
