/* A kernel's uniforms are a record like any other, but its table of fields is known only once the kernel is
 * compiled. This makes that table, reads the comp's values by it, and lays the numbers out for the shader. */
#include "kernel/pr_uniforms.h"

#include <math.h>
#include <string.h>

/* What one uniform's field fills: the member that suits its type. */
typedef union Setting {
    PrNumbers numbers;
    double color[4];
    bool truth;
} Setting;

/* The row of the table that is most like the uniform. A float4 is a colour, so that one number leaves
 * alpha 1. */
static PrParam fieldFor(const PrUniform *uniform, size_t index) {
    PrParam field = {uniform->name, index * sizeof(Setting), PR_PARAM_NUMBERS,
                     .row = uniform->rows > 1 ? uniform->width : 0, .required = true};
    if (uniform->type == PR_UNIFORM_BOOL) {
        field.type = PR_PARAM_BOOL;
    } else if (uniform->type == PR_UNIFORM_INT) {
        field.min = INT32_MIN;
        field.max = INT32_MAX;
    } else if (uniform->rows == 1 && uniform->width == 4) {
        field.type = PR_PARAM_COLOR;
    }
    return field;
}

/* A default such as "1, 0.5" as if it had been typed into the comp. */
static PrStatus splitDefault(PrArena *arena, const char *text, PrValue *value, PrError *error) {
    char *rest = prArenaText(arena, text);
    *value = (PrValue){PR_VALUE_LIST, .items = prArenaNew(arena, PrValue, strlen(text) + 1)};
    if (!rest || !value->items)
        return prOutOfMemory(error);
    for (const char *word; (word = strsep(&rest, ", "));)
        if (*word)
            value->items[value->count++].text = word;
    if (value->count == 1)
        *value = value->items[0];
    return PR_OK;
}

/* Makes a map with an entry for each uniform: what was given, or else its Default, which is the user's text
 * too and needs the same checks. Entries that name no uniform follow, for the record to refuse. */
static PrStatus addDefaults(const PrKernel *kernel, const PrValue *given, PrArena *arena, PrValue *map,
                            PrError *error) {
    size_t given_count = given ? given->count : 0;
    *map = (PrValue){PR_VALUE_MAP, .items = prArenaNew(arena, PrValue, kernel->uniform_count + given_count)};
    if (!map->items)
        return prOutOfMemory(error);
    for (size_t i = 0; i < kernel->uniform_count; i++) {
        const PrUniform *uniform = &kernel->uniforms[i];
        const PrValue *value = prValueFind(given, uniform->name);
        PrValue *entry = &map->items[map->count++];
        *entry = value ? *value : (PrValue){.null = true, .text = ""};
        if (entry->null && uniform->initial)
            PR_TRY(splitDefault(arena, uniform->initial, entry, error));
        entry->key = uniform->name;
    }
    for (size_t i = 0; i < given_count; i++)
        if (!prValueFind(map, given->items[i].key))
            map->items[map->count++] = given->items[i];
    return PR_OK;
}

/* One number stands for all that the uniform has. */
static PrStatus store(const PrUniform *uniform, PrParamType type, const Setting *setting, uint8_t *block,
                      PrError *error) {
    double truth = type == PR_PARAM_BOOL && setting->truth;
    PrNumbers numbers = type == PR_PARAM_BOOL    ? (PrNumbers){&truth, 1}
                        : type == PR_PARAM_COLOR ? (PrNumbers){setting->color, 4}
                                                 : setting->numbers;
    size_t count = uniform->rows * uniform->width;
    if (numbers.count != 1 && numbers.count != count)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "params.%s: expected %zu number%s, found %zu",
                      uniform->name, count, count == 1 ? "" : "s", numbers.count);
    for (size_t i = 0; i < count; i++) {
        double number = numbers.items[i % numbers.count];
        uint8_t *row = block + uniform->offset + i / uniform->width * uniform->stride;
        if (uniform->type == PR_UNIFORM_FLOAT)
            ((float *)row)[i % uniform->width] = (float)number;
        else
            ((int32_t *)row)[i % uniform->width] = (int32_t)lround(number);
    }
    return PR_OK;
}

PrStatus prLowerUniforms(PrLowering *lowering, const PrKernel *kernel, const PrValue *given, PrOp *op,
                         PrError *error) {
    PrArena *arena = lowering->arena;
    PrParam *fields = prArenaNew(arena, PrParam, kernel->uniform_count + 1);
    Setting *settings = prArenaNew(arena, Setting, kernel->uniform_count);
    uint8_t *block = prArenaAlloc(arena, 1, kernel->uniform_bytes);
    if (!fields || !settings || !block)
        return prOutOfMemory(error);
    for (size_t i = 0; i < kernel->uniform_count; i++)
        fields[i] = fieldFor(&kernel->uniforms[i], i);
    PrValue map;
    PR_TRY(addDefaults(kernel, given, arena, &map, error));

    const PrParam table[] = {{"params", 0, PR_PARAM_RECORD, .fields = fields}, {0}};
    PrParamValues values = {.linker = lowering->node->values.linker};
    PrStatus status = prParamSet(&values, table, &map, error);
    if (status == PR_OK)
        status = prParamsEvaluate(&values, table, lowering->moment, arena, settings, error);
    lowering->varying |= prParamVaries(&values, NULL);
    prParamValuesDestroy(&values);
    PR_TRY(status);

    for (size_t i = 0; i < kernel->uniform_count; i++)
        PR_TRY(store(&kernel->uniforms[i], fields[i].type, &settings[i], block, error));
    op->params = block;
    op->params_size = kernel->uniform_bytes;
    return PR_OK;
}
