/* Reads numbers in all the forms that a comp file allows, and evaluates them at a frame. */
#include "graph/pr_curve.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/pr_util.h"
#include "graph/pr_expression.h"

enum { LINEAR, SMOOTH, STEP };
static const char *const interpolations[] = {"linear", "smooth", "step", NULL};

enum { VARIABLE_FRAME, VARIABLE_TIME, VARIABLE_FPS };
static const char *const variable_names[] = {"frame", "time", "fps", NULL};

typedef struct Key {
    double frame, value;
} Key;

/* Keys if it has any, else an expression if it has instructions, else the constant. */
typedef struct PrCurve {
    double constant;
    Key *keys; /* by rising frame */
    size_t key_count;
    int interpolation;
    PrExpression expression;
} PrCurve;

typedef struct Reader {
    const PrParam *param;
    PrArena *arena;
    bool in_key; /* where only constants are allowed */
    PrError *error;
} Reader;

/* How much of a parameter a value stands for. */
typedef enum Part { PART_WHOLE, PART_ROW, PART_NUMBER } Part;

static PrStatus readPart(const Reader *reader, const PrValue *value, Part part, PrCurves *curves);

static PrStatus allocate(const Reader *reader, size_t count, PrCurves *curves) {
    *curves = (PrCurves){prArenaNew(reader->arena, PrCurve, count), count};
    return curves->items ? PR_OK : prOutOfMemory(reader->error);
}

static PrStatus checkRange(const PrParam *param, double number, PrError *error) {
    bool bounded = param->min != 0 || param->max != 0;
    double reach = param->type == PR_PARAM_INTEGER ? INT_MAX : 3e38; /* an int's range, or a float's */
    double min = fmax(bounded ? param->min : -reach, -reach), max = fmin(bounded ? param->max : reach, reach);
    if (!isfinite(number))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "the result is not a finite number");
    if (number < min || number > max)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%.10g is out of range: the %s is %.10g", number,
                      number < min ? "least" : "most", number < min ? min : max);
    return PR_OK;
}

static PrStatus readConstant(const Reader *reader, const PrValue *value, PrCurve *curve) {
    if (value->kind == PR_VALUE_SCALAR && !reader->in_key && strstr(value->text, "frame"))
        return prValueMismatch(value, "a number, or a formula such as {expr: \"frame * 2\"}", reader->error);
    PR_TRY(prValueNumber(value, &curve->constant, reader->error));
    if (reader->param->type == PR_PARAM_INTEGER && !reader->in_key &&
        curve->constant != round(curve->constant))
        return prValueMismatch(value, "a whole number", reader->error);
    return checkRange(reader->param, curve->constant, reader->error);
}

static PrStatus readExpression(const Reader *reader, const PrValue *map, PrCurve *curve) {
    if (prValueFind(map, "keys"))
        return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION, "expected 'keys' or 'expr', found both");
    PR_TRY(prValueCheckKeys(map, (const char *const[]){"expr", NULL}, reader->error));
    const PrValue *text = prValueFind(map, "expr");
    if (text->kind != PR_VALUE_SCALAR)
        return prValueMismatch(text, "an expression in quotes", reader->error);
    return prExpressionParse(text->text, variable_names, reader->arena, &curve->expression, reader->error);
}

static int byFrame(const void *a, const void *b) {
    double first = ((const Key *)a)->frame, second = ((const Key *)b)->frame;
    return (first > second) - (first < second);
}

/* Adds one entry of `keys` to each of the curves, which the first entry creates. */
static PrStatus readKey(const Reader *reader, const PrValue *keys, size_t index, Part part,
                        PrCurves *curves) {
    const PrValue *entry = &keys->items[index];
    double frame;
    if (prValueNumber(&(PrValue){.text = entry->key}, &frame, NULL) != PR_OK || fabs(frame) > INT_MAX)
        return prValueMismatch(&(PrValue){.text = entry->key}, "a frame number", reader->error);
    PrCurves values;
    PR_TRY(readPart(&(Reader){reader->param, reader->arena, true, reader->error}, entry, part, &values));
    if (index == 0)
        *curves = values;
    if (values.count != curves->count)
        return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION,
                      "key %s has %zu numbers, but the first key has %zu", entry->key, values.count,
                      curves->count);
    for (size_t i = 0; i < curves->count; i++) {
        PrCurve *curve = &curves->items[i];
        if (index == 0)
            curve->keys = prArenaNew(reader->arena, Key, keys->count);
        if (!curve->keys)
            return prOutOfMemory(reader->error);
        curve->keys[curve->key_count++] = (Key){frame, values.items[i].constant};
    }
    return PR_OK;
}

static PrStatus readKeys(const Reader *reader, const PrValue *map, Part part, PrCurves *curves) {
    PR_TRY(
        prValueCheckKeys(map, (const char *const[]){"keys", "interpolation", "expr", NULL}, reader->error));
    const PrValue *keys = prValueFind(map, "keys"), *how = prValueFind(map, "interpolation");
    if (!keys || keys->kind != PR_VALUE_MAP || !keys->count)
        return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION,
                      "expected {keys: {FRAME: VALUE, ...}} with at least one key");
    int interpolation = LINEAR;
    if (how)
        PR_TRY(prValueChoice(how, interpolations, &interpolation, reader->error));
    for (size_t i = 0; i < keys->count; i++)
        PR_TRY(readKey(reader, keys, i, part, curves));

    for (size_t i = 0; i < curves->count; i++) {
        PrCurve *curve = &curves->items[i];
        curve->interpolation = interpolation;
        qsort(curve->keys, curve->key_count, sizeof(Key), byFrame);
        for (size_t k = 1; k < curve->key_count; k++)
            if (curve->keys[k].frame == curve->keys[k - 1].frame)
                return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION, "frame %.10g has two keys",
                              curve->keys[k].frame);
    }
    return PR_OK;
}

/* A list of numbers or, if the parameter has rows and the first item is a list, of rows. */
static PrStatus readList(const Reader *reader, const PrValue *list, Part part, PrCurves *curves) {
    if (part == PART_WHOLE && reader->param->square && list->count && list->items->kind == PR_VALUE_LIST) {
        PrParam sized = *reader->param;
        Reader by_rows = *reader;
        sized.square = false;
        sized.row = list->count;
        by_rows.param = &sized;
        PR_TRY(prParamCheckCount(&sized, list->count * list->count, "numbers", reader->error));
        return readList(&by_rows, list, part, curves);
    }
    size_t row = part == PART_WHOLE ? reader->param->row : 0;
    bool rows = false;
    for (size_t i = 0; row && i < list->count; i++) {
        const PrValue *keys = prValueFind(&list->items[i], "keys");
        rows |= (keys && keys->count ? keys->items : &list->items[i])->kind == PR_VALUE_LIST;
    }
    size_t width = rows ? row : 1;
    PR_TRY(allocate(reader, list->count * width, curves));
    for (size_t i = 0; i < list->count; i++) {
        PrCurves item;
        PR_TRY(readPart(reader, &list->items[i], rows ? PART_ROW : PART_NUMBER, &item));
        memcpy(curves->items + i * width, item.items, width * sizeof(PrCurve));
    }
    return PR_OK;
}

static PrStatus checkCount(const Reader *reader, size_t count) {
    const PrParam *param = reader->param;
    if (param->row && count % param->row)
        return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION, "expected rows of %zu numbers",
                      param->row);
    size_t side = (size_t)lround(sqrt((double)count));
    if (param->square && side * side != count)
        return prFail(reader->error, PR_ERROR_INVALID_DESCRIPTION,
                      "expected a square of numbers, such as 9 or 25, found %zu", count);
    return prParamCheckCount(param, count, "numbers", reader->error);
}

/* Widens the short forms of a pair and of a colour. */
static PrStatus fillWhole(const Reader *reader, const PrValue *value, PrCurves *curves) {
    const PrCurves typed = *curves;
    if (reader->param->type == PR_PARAM_NUMBERS)
        return checkCount(reader, typed.count);
    bool color = reader->param->type == PR_PARAM_COLOR;
    if (typed.count != 1 && (color ? typed.count != 3 && typed.count != 4 : typed.count != 2))
        return prValueMismatch(value, color ? "one number, three or four" : "one number or two",
                               reader->error);
    PrCurves initial;
    PR_TRY(prCurvesDefault(reader->param, reader->arena, &initial, reader->error));
    PR_TRY(allocate(reader, color ? 4 : 2, curves));
    for (size_t i = 0; i < curves->count; i++) {
        if (i == 3 && typed.count < 4)
            curves->items[i] = initial.count ? initial.items[i] : (PrCurve){.constant = 1};
        else
            curves->items[i] = typed.items[typed.count == 1 ? 0 : i];
    }
    return PR_OK;
}

static PrStatus readPart(const Reader *reader, const PrValue *value, Part part, PrCurves *curves) {
    bool animated = value->kind == PR_VALUE_MAP && !reader->in_key;
    if (animated && !prValueFind(value, "expr"))
        return readKeys(reader, value, part, curves);
    if (value->kind == PR_VALUE_LIST && part != PART_NUMBER) {
        PR_TRY(readList(reader, value, part, curves));
    } else {
        PR_TRY(allocate(reader, 1, curves));
        PR_TRY((animated ? readExpression : readConstant)(reader, value, curves->items));
    }
    if (part == PART_ROW && curves->count != reader->param->row) {
        char wanted[48];
        snprintf(wanted, sizeof wanted, "a row of %zu numbers", reader->param->row);
        return prValueMismatch(value, wanted, reader->error);
    }
    return part == PART_WHOLE ? fillWhole(reader, value, curves) : PR_OK;
}

PrStatus prCurvesRead(const PrParam *param, const PrValue *value, PrArena *arena, PrCurves *curves,
                      PrError *error) {
    bool single = param->type == PR_PARAM_NUMBER || param->type == PR_PARAM_INTEGER;
    return readPart(&(Reader){param, arena, false, error}, value, single ? PART_NUMBER : PART_WHOLE, curves);
}

PrStatus prCurvesDefault(const PrParam *param, PrArena *arena, PrCurves *curves, PrError *error) {
    *curves = (PrCurves){0};
    if (!param->initial || !*param->initial)
        return PR_OK;
    size_t stated = 1;
    for (const char *c = param->initial; *c; c++)
        stated += *c == ' ';
    size_t count = param->type == PR_PARAM_COLOR ? 4 : param->type == PR_PARAM_PAIR ? 2 : stated;
    PR_TRY(allocate(&(Reader){.arena = arena, .error = error}, count, curves));
    char *rest = (char *)param->initial;
    for (size_t i = 0; i < count; i++)
        curves->items[i].constant = i < stated    ? prTextToDouble(rest, &rest)
                                    : stated == 1 ? curves->items[0].constant
                                                  : 1;
    return PR_OK;
}

double prMonotoneSlope(double before, double slope_before, double after, double slope_after) {
    if (!(slope_before * slope_after > 0))
        return 0;
    return 3 * (before + after) / ((2 * after + before) / slope_before + (after + 2 * before) / slope_after);
}

/* Flat at the ends. */
static double slopeAt(const PrCurve *curve, size_t index) {
    if (index == 0 || index + 1 == curve->key_count)
        return 0;
    const Key *key = &curve->keys[index];
    double before = key->frame - key[-1].frame, after = key[1].frame - key->frame;
    return prMonotoneSlope(before, (key->value - key[-1].value) / before, after,
                           (key[1].value - key->value) / after);
}

static double interpolate(const PrCurve *curve, double frame) {
    size_t low = 0, high = curve->key_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(curve->keys[middle].frame <= frame ? &low : &high) = middle;
    }
    const Key *from = &curve->keys[low], *to = from + 1;
    if (frame <= from->frame || high == curve->key_count || curve->interpolation == STEP)
        return from->value;

    double duration = to->frame - from->frame, t = (frame - from->frame) / duration,
           rise = to->value - from->value;
    double change = rise * t;
    if (curve->interpolation == SMOOTH)
        change = rise * t * t * (3 - 2 * t) +
                 duration * t * (1 - t) * (slopeAt(curve, low) * (1 - t) - slopeAt(curve, high) * t);
    /* Rounding must not carry the value past a key that sits at the end of the range. */
    return fmin(fmax(from->value + change, fmin(from->value, to->value)), fmax(from->value, to->value));
}

PrStatus prCurvesEvaluate(PrCurves curves, const PrParam *param, PrMoment moment, double *numbers,
                          PrError *error) {
    const double variables[] = {[VARIABLE_FRAME] = moment.frame,
                                [VARIABLE_TIME] = moment.frame / moment.fps,
                                [VARIABLE_FPS] = moment.fps};
    for (size_t i = 0; i < curves.count; i++) {
        const PrCurve *curve = &curves.items[i];
        numbers[i] = curve->key_count          ? interpolate(curve, moment.frame)
                     : curve->expression.count ? prExpressionEvaluate(&curve->expression, variables)
                                               : curve->constant;
        if (param->type == PR_PARAM_INTEGER)
            numbers[i] = round(numbers[i]);
        if (curve->expression.count && checkRange(param, numbers[i], error) != PR_OK) {
            prErrorPrefix(error, "at frame %.10g", moment.frame);
            return PR_ERROR_INVALID_DESCRIPTION;
        }
    }
    return PR_OK;
}

bool prCurvesVary(PrCurves curves) {
    for (size_t i = 0; i < curves.count; i++) {
        const PrCurve *curve = &curves.items[i];
        if (curve->key_count > 1 || prExpressionUses(&curve->expression, VARIABLE_FRAME) ||
            prExpressionUses(&curve->expression, VARIABLE_TIME))
            return true;
    }
    return false;
}

PrCurves prCurvesPart(PrCurves curves, size_t first, size_t count) {
    return (PrCurves){curves.items + first, count};
}
