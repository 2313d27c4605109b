/* Reads a node's parameters back, for a program that shows them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "comp/pr_setting.h"

/* Room for the field of any type of parameter. */
typedef union Field {
    double numbers[4];
    PrNumbers list;
    PrTexts texts;
    const char *text;
    const PrValue *map;
    int whole;
    bool truth;
} Field;

static void keepNumbers(PrParamState *state, const double *numbers, size_t count) {
    for (size_t i = 0; i < PR_MIN(count, PR_PARAM_STATE_NUMBERS) && !isnan(numbers[i]); i++)
        state->numbers[state->count++] = numbers[i];
}

/* Cuts between characters. */
static void addText(PrParamState *state, const char *text) {
    size_t used = strlen(state->text), gap = used ? 2 : 0;
    if (used + gap >= sizeof state->text)
        return;
    size_t length = strnlen(text, sizeof state->text - used - gap - 1);
    while (length && (text[length] & 0xc0) == 0x80)
        length--;
    snprintf(state->text + used, sizeof state->text - used, "%s%.*s", gap ? ", " : "", (int)length, text);
}

static void keepField(PrParamState *state, const PrParam *param, const Field *field) {
    if (!state->set && !param->initial && param->type != PR_PARAM_BOOL)
        return;
    switch (param->type) {
    case PR_PARAM_NUMBER: keepNumbers(state, field->numbers, 1); break;
    case PR_PARAM_INTEGER: keepNumbers(state, &(double){field->whole}, 1); break;
    case PR_PARAM_PAIR: keepNumbers(state, field->numbers, 2); break;
    case PR_PARAM_COLOR: keepNumbers(state, field->numbers, 4); break;
    case PR_PARAM_NUMBERS: keepNumbers(state, field->list.items, field->list.count); break;
    case PR_PARAM_BOOL: addText(state, field->truth ? "true" : "false"); break;
    case PR_PARAM_CHOICE: addText(state, param->choices[field->whole]); break;
    case PR_PARAM_TEXT:
    case PR_PARAM_PATH: addText(state, field->text); break;
    case PR_PARAM_TEXTS:
        for (size_t i = 0; i < field->texts.count; i++)
            addText(state, field->texts.items[i]);
        break;
    case PR_PARAM_MAP:
        for (size_t i = 0; i < field->map->count; i++)
            addText(state, field->map->items[i].key);
    }
}

PrStatus prGraphGetNode(const PrGraph *graph, const PrNode *node, const char *key, double frame,
                        PrParamState *state, PrError *error) {
    *state = (PrParamState){0};
    const PrParam *param = prFindParam(node->entry, key);
    PrStatus status = PR_OK;
    PrArena arena = {0};
    Field field;
    if (param) {
        PrParam table[2] = {*param};
        table->offset = 0;
        double fps = prGraphFps(graph);
        state->set = prParamIsSet(&node->values, param->name);
        state->animated = prParamVaries(&node->values, param->name);
        status = prParamsEvaluate(&node->values, table, (PrMoment){frame, fps}, &arena, &field, error);
    } else {
        status = prRefuseKey(node->entry, key, error);
    }
    if (status != PR_OK)
        prNodeBlame(node, error);
    else if (param)
        keepField(state, param, &field);
    prArenaDestroy(&arena);
    return status;
}
