/* Fusion without a compiler: writes a pass's steps into SPIR-V that holds shaders/library.slang.
 *
 * The function `steps` gets a new body that calls the library, and what is then never called is left out.
 * Likewise `gathered` gets one that calls the pass's gather.
 * Only Prism's own shaders come here, so the code is trusted to be well formed. */
#include "backends/gpu/pr_link.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/gpu/pr_gpu_constants.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

enum {
    OP_NAME = 5,
    OP_ENTRY_POINT = 15,
    OP_CONSTANT = 43,
    OP_CONSTANT_NULL = 46,
    OP_FUNCTION = 54,

    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_DECORATE = 71,
    OP_FIRST_ARITHMETIC = 127, /* OpFNegate */
    OP_LAST_ARITHMETIC = 136,  /* OpFDiv */
    OP_LABEL = 248,
    OP_RETURN_VALUE = 254,
};

/* The lengths, in words, of what starts a function. */
enum { FUNCTION_WORDS = 5, PARAMETER_WORDS = 3 };

/* What is known of an id. */
typedef struct Symbol {
    const char *name;
    const uint32_t *function; /* its OpFunction, if it is one */
    uint32_t owner;           /* of the result of arithmetic, which may be decorated: its function */
    uint32_t next_reached;    /* links the functions that are reached but not yet looked into */
    bool reached;
} Symbol;

typedef struct Linker {
    const uint32_t *code, *functions, *end; /* the functions come last */
    Symbol *symbols;
    uint32_t bound, next_id, entry;
    PrSpirv constants, body, gather_body, reached;
    bool out_of_memory;
    const char *missing;
} Linker;

static uint32_t opcodeOf(const uint32_t *instruction) {
    return *instruction & 0xffff;
}

static const uint32_t *after(const uint32_t *instruction) {
    return instruction + (*instruction >> 16);
}

static void append(Linker *linker, PrSpirv *to, const uint32_t *words, size_t count) {
    if (!prArrayReserve(to, to->count + count + 1)) {
        linker->out_of_memory = true;
        return;
    }
    if (count)
        memcpy(to->items + to->count, words, count * sizeof *words);
    to->count += count;
}

#define EMIT(linker, to, opcode, ...)                                                                        \
    do {                                                                                                     \
        uint32_t words_[] = {opcode, __VA_ARGS__};                                                           \
        words_[0] |= PR_COUNT(words_) << 16;                                                                 \
        append(linker, to, words_, PR_COUNT(words_));                                                        \
    } while (0)

static void findSymbols(Linker *linker) {
    uint32_t function = 0;
    for (const uint32_t *at = linker->code + HEADER_WORDS; at < linker->end; at = after(at)) {
        if (opcodeOf(at) == OP_NAME)
            linker->symbols[at[1]].name = (const char *)(at + 2);
        else if (opcodeOf(at) == OP_ENTRY_POINT)
            linker->entry = at[2];
        else if (opcodeOf(at) == OP_FUNCTION)
            linker->symbols[function = at[2]].function = at;
        else if (opcodeOf(at) >= OP_FIRST_ARITHMETIC && opcodeOf(at) <= OP_LAST_ARITHMETIC)
            linker->symbols[at[2]].owner = function;
        if (opcodeOf(at) == OP_FUNCTION && !linker->functions)
            linker->functions = at;
    }
}

/* Its OpFunction. If that is missing it notes so and gives another function, so that callers need not check
 * each time. */
static const uint32_t *functionNamed(Linker *linker, const char *prefix, const char *name) {
    for (const Symbol *symbol = linker->symbols; symbol < linker->symbols + linker->bound; symbol++)
        if (symbol->function && symbol->name && strncmp(symbol->name, prefix, strlen(prefix)) == 0 &&
            strcmp(symbol->name + strlen(prefix), name) == 0)
            return symbol->function;
    linker->missing = prefix;
    return linker->functions;
}

/* Its type and then its id. */
static const uint32_t *parameterOf(const uint32_t *function, size_t index) {
    return function + FUNCTION_WORDS + index * PARAMETER_WORDS + 1;
}

static uint32_t constant(Linker *linker, uint32_t type, uint32_t operand) {
    EMIT(linker, &linker->constants, OP_CONSTANT, type, linker->next_id, operand);
    return linker->next_id++;
}

/* The id of an operand of the pass. An input is read when it is first needed. */
static uint32_t operandId(Linker *linker, const uint32_t *steps, uint32_t *ids, uint16_t operand) {
    if (!ids[operand]) {
        char slot[12];
        snprintf(slot, sizeof slot, "%d", operand - PR_OPERAND_INPUTS);
        ids[operand] = linker->next_id++;
        EMIT(linker, &linker->body, OP_FUNCTION_CALL, steps[1], ids[operand],
             functionNamed(linker, "input_", slot)[2], parameterOf(steps, 1)[1]);
    }
    return ids[operand];
}

static void writeSteps(Linker *linker, const uint32_t *steps, const PrPass *pass) {
    uint32_t ids[PR_OPERAND_STEPS + PR_PASS_STEPS] = {linker->next_id++, parameterOf(steps, 0)[1]};
    uint32_t pixel_type = steps[1], at = parameterOf(steps, 1)[1];
    EMIT(linker, &linker->constants, OP_CONSTANT_NULL, pixel_type, ids[PR_OPERAND_ZERO]);
    append(linker, &linker->body, steps, FUNCTION_WORDS + 2 * PARAMETER_WORDS);
    EMIT(linker, &linker->body, OP_LABEL, linker->next_id++);
    uint32_t record = prFirstStepRow(pass);
    for (size_t i = 0; i < pass->step_count; i++) {
        const PrStep *step = &pass->steps[i];
        const uint32_t *function = functionNamed(linker, "step_", prOpName(step->op));
        uint32_t int_type = parameterOf(function, PR_OP_INPUTS + 1)[0], operands[PR_OP_INPUTS];
        for (size_t input = 0; input < PR_OP_INPUTS; input++)
            operands[input] = operandId(linker, steps, ids, step->operands[input]);
        uint32_t row = constant(linker, int_type, record);
        uint32_t variant = constant(linker, int_type, (uint32_t)step->op->variant);
        uint32_t clipped = constant(linker, int_type, step->clipped);
        ids[PR_OPERAND_STEPS + i] = linker->next_id++;
        EMIT(linker, &linker->body, OP_FUNCTION_CALL, pixel_type, ids[PR_OPERAND_STEPS + i], function[2],
             operands[0], operands[1], operands[2], at, row, variant, clipped);
        record += prRecordRows(step->op);
    }
    EMIT(linker, &linker->body, OP_RETURN_VALUE, operandId(linker, steps, ids, pass->result));
    append(linker, &linker->body, &(uint32_t){1 << 16 | OP_FUNCTION_END}, 1);
}

static void chooseGather(Linker *linker, const PrOp *head) {
    const uint32_t *gathered = functionNamed(linker, "gathered", "");
    const uint32_t *function = functionNamed(linker, "gather_", prOpName(head));
    if (linker->missing)
        return;
    PrSpirv *body = &linker->gather_body;
    uint32_t result = linker->next_id++;
    append(linker, body, gathered, FUNCTION_WORDS + PARAMETER_WORDS);
    EMIT(linker, body, OP_LABEL, linker->next_id++);
    EMIT(linker, body, OP_FUNCTION_CALL, gathered[1], result, function[2], parameterOf(gathered, 0)[1]);
    EMIT(linker, body, OP_RETURN_VALUE, result);
    append(linker, body, &(uint32_t){1 << 16 | OP_FUNCTION_END}, 1);
    linker->symbols[gathered[2]].function = body->items;
}

/* Copies the entry point and all that it calls. */
static void appendReached(Linker *linker, PrSpirv *linked) {
    for (uint32_t id = linker->entry; id && !linker->out_of_memory;) {
        const uint32_t *start = linker->symbols[id].function, *at = start;
        id = linker->symbols[id].next_reached;
        for (; opcodeOf(at) != OP_FUNCTION_END; at = after(at)) {
            Symbol *callee = opcodeOf(at) == OP_FUNCTION_CALL ? &linker->symbols[at[3]] : NULL;
            if (callee && !callee->reached) {
                *callee = (Symbol){.function = callee->function, .next_reached = id, .reached = true};
                id = at[3];
            }
        }
        size_t control = linked->count + 3;
        append(linker, linked, start, (size_t)(after(at) - start));
        if (!linker->out_of_memory)
            linked->items[control] = 0; /* [noinline] was meant for slangc alone */
    }
}

/* Whether an instruction before the functions may speak of what is left out. */
static bool isDropped(const Linker *linker, const uint32_t *instruction) {
    uint32_t owner = opcodeOf(instruction) == OP_DECORATE ? linker->symbols[instruction[1]].owner : 0;
    return opcodeOf(instruction) == OP_NAME ||
           (owner && owner != linker->entry && !linker->symbols[owner].reached);
}

static PrStatus link(Linker *linker, const PrPass *pass, PrSpirv *linked, PrError *error) {
    findSymbols(linker);
    const uint32_t *steps = functionNamed(linker, "steps", "");
    if (steps && !linker->missing)
        writeSteps(linker, steps, pass);
    if (steps && pass->head && pass->head->kind == PR_OP_GATHER)
        chooseGather(linker, pass->head);
    if (!steps || linker->missing)
        return prFail(error, PR_ERROR_INVALID_STATE, "a shader lacks a function '%s...'", linker->missing);
    linker->symbols[steps[2]].function = linker->body.items;
    appendReached(linker, &linker->reached);
    append(linker, linked, linker->code, HEADER_WORDS);
    for (const uint32_t *at = linker->code + HEADER_WORDS; at < linker->functions; at = after(at))
        if (!isDropped(linker, at))
            append(linker, linked, at, (size_t)(after(at) - at));
    append(linker, linked, linker->constants.items, linker->constants.count);
    append(linker, linked, linker->reached.items, linker->reached.count);
    if (linker->out_of_memory)
        return prOutOfMemory(error);
    linked->items[BOUND_WORD] = linker->next_id;
    return PR_OK;
}

PrStatus prLink(const uint32_t *code, size_t count, const PrPass *pass, PrSpirv *linked, PrError *error) {
    *linked = (PrSpirv){0};
    Linker linker = {code, .end = code + count, .bound = code[BOUND_WORD], .next_id = code[BOUND_WORD]};
    linker.symbols = calloc(linker.bound, sizeof *linker.symbols);
    PrStatus status = linker.symbols ? link(&linker, pass, linked, error) : prOutOfMemory(error);
    free(linker.symbols);
    free(linker.constants.items);
    free(linker.body.items);
    free(linker.reached.items);
    free(linker.gather_body.items);
    return status;
}

uint64_t prLinkKey(const PrPass *pass) {
    uint64_t key = prFirstStepRow(pass);
    if (pass->head && pass->head->kind == PR_OP_GATHER)
        key = prHashValue(key, pass->head->gather.function);
    for (const PrStep *step = pass->steps; step < pass->steps + pass->step_count; step++) {
        uint32_t facts[] = {step->op->function, (uint32_t)step->op->variant, step->clipped,
                            prRecordRows(step->op)};
        key = prHashValue(prHashValue(key, facts), step->operands);
    }
    return prHashValue(key, pass->result);
}
