/* Checks values against a parameter table, keeps them and fills in a node's settings at a frame. */
#include "graph/pr_param.h"

#include <math.h>
#include <string.h>

#include "graph/pr_curve.h"
#include "graph/pr_tokens.h"

typedef struct PrParamValue {
    struct PrParamValue *next;
    const PrParam *param;
    PrValue typed;
    PrCurves curves;    /* of the numeric types */
    int choice;         /* or 0 and 1 for false and true */
    const char *folder; /* of a path */
    bool varies;
} PrParamValue;

static bool isNumeric(PrParamType type) {
    return type <= PR_PARAM_NUMBERS;
}

static const PrParamValue *findValue(const PrParamValues *values, const char *name) {
    const PrParamValue *value = values->first;
    while (value && strcmp(value->param->name, name) != 0)
        value = value->next;
    return value;
}

PrStatus prParamCheckCount(const PrParam *param, size_t count, const char *what, PrError *error) {
    bool few = count < param->min_count;
    if (!few && (!param->max_count || count <= param->max_count))
        return PR_OK;
    const char *bound = param->min_count == param->max_count ? "" : few ? "at least " : "at most ";
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected %s%zu %s, found %zu", bound,
                  few ? param->min_count : param->max_count, what, count);
}

static PrStatus readChoice(const PrParam *param, const PrValue *value, int *choice, PrError *error) {
    static const char *const truths[] = {"false", "true", "no", "yes", "off", "on", "0", "1", NULL};
    if (param->type == PR_PARAM_CHOICE)
        return prValueChoice(value, param->choices, choice, error);
    if (prValueChoice(value, truths, choice, NULL) != PR_OK)
        return prValueMismatch(value, "true or false", error);
    *choice %= 2;
    return PR_OK;
}

static PrStatus checkTextShape(const PrParam *param, const PrValue *value, PrError *error) {
    if (param->type == PR_PARAM_MAP)
        return value->kind == PR_VALUE_MAP ? PR_OK : prValueMismatch(value, "a map", error);
    bool list = param->type == PR_PARAM_TEXTS && value->kind == PR_VALUE_LIST;
    const PrValue *items = list ? value->items : value;
    size_t count = list ? value->count : 1;
    for (size_t i = 0; i < count; i++)
        if (items[i].kind != PR_VALUE_SCALAR)
            return prValueMismatch(&items[i], "text (quote it if it has [ or {)", error);
    if (param->type == PR_PARAM_PATH && !*value->text)
        return prValueMismatch(value, "a file name", error);
    return param->type == PR_PARAM_TEXTS ? prParamCheckCount(param, count, "items", error) : PR_OK;
}

typedef struct Filling {
    PrMoment moment;
    PrArena *arena;
    bool varies;
} Filling;

static PrStatus fillScalar(void *user, const PrValue *scalar, const char **text, PrError *error) {
    Filling *filling = user;
    return prTokensFill(scalar->text, filling->moment, filling->arena, text, &filling->varies, error);
}

/* A trial at any frame finds wrong tokens now, and whether there are any. */
static PrStatus checkTokens(const PrValue *value, bool *varies, PrError *error) {
    PrArena scratch = {0};
    Filling filling = {{.fps = 24}, &scratch};
    PrStatus status = prValueCopy(value, fillScalar, &filling, &scratch, &(PrValue){0}, error);
    prArenaDestroy(&scratch);
    *varies = filling.varies;
    return status;
}

static PrStatus readValue(const PrValue *value, PrArena *arena, PrParamValue *made, PrError *error) {
    const PrParam *param = made->param;
    if (isNumeric(param->type)) {
        PR_TRY(prCurvesRead(param, value, arena, &made->curves, error));
        made->varies = prCurvesVary(made->curves);
    } else if (param->type == PR_PARAM_BOOL || param->type == PR_PARAM_CHOICE) {
        PR_TRY(readChoice(param, value, &made->choice, error));
    } else {
        PR_TRY(checkTextShape(param, value, error));
        PR_TRY(checkTokens(value, &made->varies, error));
    }
    return prValueCopy(value, NULL, NULL, arena, &made->typed, error);
}

static void unset(PrParamValues *values, const char *name) {
    for (PrParamValue **link = &values->first; *link; link = &(*link)->next) {
        if (strcmp((*link)->param->name, name) == 0) {
            *link = (*link)->next;
            return;
        }
    }
}

PrStatus prParamSet(PrParamValues *values, const PrParam *param, const PrValue *value, const char *folder,
                    PrError *error) {
    if (value->null) {
        unset(values, param->name);
        return PR_OK;
    }
    bool relocated = param->type == PR_PARAM_PATH && folder && *folder;
    PrParamValue made = {.param = param, .folder = relocated ? prArenaText(&values->arena, folder) : NULL};
    PrStatus status = readValue(value, &values->arena, &made, error);
    if (status != PR_OK) {
        prErrorPrefix(error, "%s", param->name);
        return status;
    }
    PrParamValue *kept = prArenaCopy(&values->arena, &made, sizeof made);
    if (!kept || (relocated && !made.folder))
        return prOutOfMemory(error);
    unset(values, param->name);
    kept->next = values->first;
    values->first = kept;
    return PR_OK;
}

static PrStatus evaluateNumbers(const PrParam *param, const PrParamValue *value, PrMoment moment,
                                PrArena *arena, void *field, PrError *error) {
    PrCurves curves = value ? value->curves : (PrCurves){0};
    if (!value)
        PR_TRY(prCurvesDefault(param, arena, &curves, error));
    double few[4] = {NAN, NAN, NAN, NAN};
    double *numbers = param->type == PR_PARAM_NUMBERS ? prArenaNew(arena, double, curves.count) : few;
    if (!numbers)
        return prOutOfMemory(error);
    PR_TRY(prCurvesEvaluate(curves, param, moment, numbers, error));
    switch (param->type) {
    case PR_PARAM_NUMBERS:
        *(PrNumbers *)field = (PrNumbers){curves.count ? numbers : NULL, curves.count};
        break;
    case PR_PARAM_INTEGER: *(int *)field = curves.count ? (int)few[0] : 0; break;
    case PR_PARAM_COLOR: memcpy(field, few, 4 * sizeof(double)); break;
    case PR_PARAM_PAIR: memcpy(field, few, 2 * sizeof(double)); break;
    default: *(double *)field = few[0];
    }
    return PR_OK;
}

static PrStatus evaluateChoice(const PrParam *param, const PrParamValue *value, void *field, PrError *error) {
    int choice = value ? value->choice : 0;
    if (!value && param->initial)
        PR_TRY(readChoice(param, &(PrValue){.text = param->initial}, &choice, error));
    if (param->type == PR_PARAM_BOOL)
        *(bool *)field = choice;
    else
        *(int *)field = choice;
    return PR_OK;
}

static PrStatus listTexts(const PrValue *value, PrArena *arena, PrTexts *texts, PrError *error) {
    bool list = value->kind == PR_VALUE_LIST;
    size_t count = list ? value->count : 1;
    const char **items = prArenaNew(arena, const char *, count);
    if (!items)
        return prOutOfMemory(error);
    for (size_t i = 0; i < count; i++)
        items[i] = list ? value->items[i].text : value->text;
    *texts = (PrTexts){items, count};
    return PR_OK;
}

static PrStatus evaluateText(const PrParam *param, const PrParamValue *value, PrMoment moment, PrArena *arena,
                             void *field, PrError *error) {
    if (!value && !param->initial) {
        memset(field, 0, param->type == PR_PARAM_TEXTS ? sizeof(PrTexts) : sizeof(void *));
        return PR_OK;
    }
    PrValue *filled = prArenaNew(arena, PrValue, 1);
    if (!filled)
        return prOutOfMemory(error);
    PR_TRY(prValueCopy(value ? &value->typed : &(PrValue){.text = param->initial}, fillScalar,
                       &(Filling){moment, arena}, arena, filled, error));
    if (param->type == PR_PARAM_TEXTS)
        return listTexts(filled, arena, field, error);
    if (param->type == PR_PARAM_MAP) {
        *(const PrValue **)field = filled;
        return PR_OK;
    }
    *(const char **)field = prPathFrom(value ? value->folder : NULL, filled->text, arena);
    return *(const char **)field ? PR_OK : prOutOfMemory(error);
}

const char *prPathFrom(const char *folder, const char *path, PrArena *arena) {
    if (!folder || !*folder || *path == '/')
        return path;
    return prArenaPrint(arena, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

PrStatus prParamsEvaluate(const PrParamValues *values, const PrParam *table, PrMoment moment, PrArena *arena,
                          void *settings, PrError *error) {
    for (const PrParam *param = table; param && param->name; param++) {
        const PrParamValue *value = findValue(values, param->name);
        void *field = (char *)settings + param->offset;
        PrStatus status;
        if (isNumeric(param->type))
            status = evaluateNumbers(param, value, moment, arena, field, error);
        else if (param->type == PR_PARAM_BOOL || param->type == PR_PARAM_CHOICE)
            status = evaluateChoice(param, value, field, error);
        else
            status = evaluateText(param, value, moment, arena, field, error);
        if (status != PR_OK) {
            prErrorPrefix(error, "%s", param->name);
            return status;
        }
    }
    return PR_OK;
}

const PrValue *prParamTyped(const PrParamValues *values, const char *name) {
    const PrParamValue *value = findValue(values, name);
    return value ? &value->typed : NULL;
}

bool prParamIsSet(const PrParamValues *values, const char *name) {
    return findValue(values, name) != NULL;
}

bool prParamVaries(const PrParamValues *values, const char *name) {
    for (const PrParamValue *value = values->first; value; value = value->next)
        if (value->varies && (!name || strcmp(value->param->name, name) == 0))
            return true;
    return false;
}

void prParamValuesDestroy(PrParamValues *values) {
    prArenaDestroy(&values->arena);
    values->first = NULL;
}
