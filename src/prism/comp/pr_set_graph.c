/* The top-level keys that hold for a whole comp. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_rect.h"
#include "base/pr_suggest.h"
#include "comp/pr_setting.h"
#include "comp/pr_variables.h"
#include "image/pr_sequence.h"

enum { FRAMES, FPS, SIZE, PRECISION, OCIO, WORKING_SPACE, OUTPUT };

static const char *const precisions[] = {"auto", "half", "float", NULL};

const PrParam pr_graph_keys[] = {
    [FRAMES] = {"frames", 0, PR_PARAM_TEXT, NULL,
                "The frames to render, such as 1001-1100. Default: those of the sequences read, else 1."},
    [FPS] =
        {"fps", 0, PR_PARAM_TEXT, "24",
         "Frames a second, such as 25, 23.976 or 24000/1001; `source` takes the first input's that has any."},
    [SIZE] = {"size", 0, PR_PARAM_PAIR, "1920 1080", "The display window of generators that state none.", 1,
              PR_COORDINATE_LIMIT},
    [PRECISION] = {"precision", 0, PR_PARAM_CHOICE, "auto", "How images are stored between nodes.",
                   .choices = precisions},
    [OCIO] = {"ocio", 0, PR_PARAM_PATH, NULL,
              "An OpenColorIO config. Default: $OCIO, else the built-in spaces."},
    [WORKING_SPACE] = {"working_space", 0, PR_PARAM_TEXT, NULL,
                       "The space that nodes work in. Default: the config's scene_linear, else lin_rec709."},
    [OUTPUT] = {"output", 0, PR_PARAM_TEXT, NULL, "The node that an include of this comp stands for."},
    {0},
};

static PrStatus replaceText(char **field, const char *text, PrError *error) {
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        return prOutOfMemory(error);
    free(*field);
    *field = copy;
    return PR_OK;
}

/* 23.976, 29.97 and their like are short for NTSC's rates, such as 24000/1001 and 30000/1001. */
static PrStatus setFps(const PrSetting *setting, const PrValue *value, const char *text) {
    bool of_source = strcasecmp(text, "source") == 0;
    text = of_source ? pr_graph_keys[FPS].initial : text;
    const char *slash = strchr(text, '/');
    PrValue above = {.text = prArenaPrint(setting->arena, "%.*s", (int)strcspn(text, "/"), text)};
    if (!above.text)
        return prOutOfMemory(setting->error);
    double top, bottom = 1;
    bool valid = prValueNumber(&above, &top, NULL) == PR_OK &&
                 (!slash || prValueNumber(&(PrValue){.text = slash + 1}, &bottom, NULL) == PR_OK);
    if (valid && !slash && top != round(top)) {
        double whole = round(top);
        bool ntsc = fmod(whole, 6) == 0 && fabs(top - whole / 1.001) < 0.005;
        top = ntsc ? whole * 1000 : round(top * 1000);
        bottom = ntsc ? 1001 : 1000;
    }
    if (!valid || top < 1 || bottom < 1 || top > INT32_MAX || bottom > INT32_MAX || top != round(top) ||
        bottom != round(bottom) || top > bottom * PR_RATE_LIMIT)
        return prValueMismatch(value, "a rate above 0 and up to 1000, such as 25 or 24000/1001, or source",
                               setting->error);

    int32_t divisor = (int32_t)top;
    for (int32_t rest = (int32_t)bottom, next; rest; divisor = rest, rest = next)
        next = divisor % rest;
    PrGraphSettings *settings = &setting->graph->settings;
    settings->rate = (PrRate){(int32_t)top / divisor, (int32_t)bottom / divisor};
    settings->rate_from = of_source ? PR_RATE_OF_SOURCE : value->null ? PR_RATE_DEFAULT : PR_RATE_STATED;
    return PR_OK;
}

static PrStatus setSize(const PrSetting *setting, const PrValue *value) {
    double size[2] = {1920, 1080};
    bool list = value->kind == PR_VALUE_LIST;
    for (size_t i = 0; i < 2 && !value->null; i++) {
        if ((list && value->count != 2) ||
            prValueNumber(list ? &value->items[i] : value, &size[i], NULL) != PR_OK)
            return prValueMismatch(value, "[WIDTH, HEIGHT]", setting->error);
        if (size[i] != round(size[i]) || size[i] < 1 || size[i] > PR_COORDINATE_LIMIT)
            return prFail(setting->error, PR_ERROR_INVALID_DESCRIPTION,
                          "%.10g is out of range: it is a whole number from 1 to %d", size[i],
                          PR_COORDINATE_LIMIT);
    }
    setting->graph->settings.width = (int32_t)size[0];
    setting->graph->settings.height = (int32_t)size[1];
    return PR_OK;
}

static PrStatus checkFrames(const char *text, PrError *error) {
    PrFrames frames = {0};
    PrStatus status = prFramesParse(text, &frames, error);
    free(frames.items);
    return status;
}

static PrStatus setKey(const PrSetting *setting, size_t key, const PrValue *value) {
    PrGraphSettings *settings = &setting->graph->settings;
    PrError *error = setting->error;
    if (key == SIZE)
        return setSize(setting, value);
    if (key == FRAMES && value->kind != PR_VALUE_SCALAR)
        return prValueMismatch(value, "a range such as 1001-1100 or 1,5,9", error);
    const char *text = pr_graph_keys[key].initial;
    if (!value->null)
        PR_TRY(prValueToText(value, setting->arena, &text, error));

    int choice;
    switch (key) {
    case FRAMES:
        PR_TRY(text ? checkFrames(text, error) : PR_OK);
        return replaceText(&settings->frames, text, error);
    case FPS: return setFps(setting, value, text);
    case PRECISION:
        PR_TRY(prValueChoice(&(PrValue){.text = text}, precisions, &choice, error));
        settings->precision = (PrPrecision)choice;
        return PR_OK;
    case OCIO:
        if (text && *text && !strstr(text, "://"))
            PR_TRY(prSettingPath(setting, value, &text));
        return replaceText(&settings->ocio, text, error);
    case WORKING_SPACE: return replaceText(&settings->working_space, text, error);
    default: PR_TRY(text ? prSettingNode(setting, value, &(PrNode *){0}) : PR_OK);
    }
    return replaceText(&settings->output, text, error);
}

PrStatus prSetGraphKey(const PrSetting *setting, const PrValue *entry) {
    for (size_t key = 0; pr_graph_keys[key].name; key++) {
        if (strcasecmp(entry->key, pr_graph_keys[key].name) != 0)
            continue;
        PrStatus status = setKey(setting, key, entry);
        if (status != PR_OK)
            prErrorPrefix(setting->error, "%s", pr_graph_keys[key].name);
        return status;
    }
    PrSuggestion nearest = {.typed = entry->key};
    for (size_t key = 0; pr_graph_keys[key].name; key++)
        prSuggest(&nearest, pr_graph_keys[key].name);
    prSuggest(&nearest, "nodes");
    prSuggest(&nearest, "vars");
    prSuggest(&nearest, "prism");
    return prFail(setting->error, PR_ERROR_INVALID_DESCRIPTION, "unknown top-level key '%.80s'%s", entry->key,
                  prValueFind(entry, "type") ? "; a node belongs under 'nodes', indented" : nearest.hint);
}

PrStatus prGraphSet(PrGraph *graph, const char *key, const char *yaml, PrError *error) {
    PrValueStore store = {0};
    PrValue value;
    PrStatus status = prYamlParse(NULL, yaml, strlen(yaml), &store, &value, error);
    value.key = key;
    if (status == PR_OK)
        status = prSetGraphKey(&(PrSetting){graph, "", &store.arena, error}, &value);
    prArenaDestroy(&store.arena);
    return status;
}
