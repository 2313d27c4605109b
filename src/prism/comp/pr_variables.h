/* The variables of one comp file, and their substitution. */
#pragma once

#include "base/pr_hash.h"
#include "comp/pr_yaml.h"
#include "graph/pr_graph.h"

/* Set the first three, and zero the rest. Release it with prHashMapDestroy(&by_name). */
typedef struct PrVariables {
    PrValueStore *store;
    PrNames *environment; /* gets the names of those that are looked up there */
    int level;            /* of the file, which what is substituted gets for its place */
    struct PrVariable *items;
    size_t count;
    PrHashMap by_name;
    int depth;
    bool from_row; /* a row of a shot list gives them */
} PrVariables;

/* `declared` is the file's map of `vars`. */
PrStatus prVariablesDeclare(PrVariables *variables, const PrValue *declared, PrError *error);

/* Overrides the variable that `value->key` names with a value that needs no more substitution. */
PrStatus prVariablesOverride(PrVariables *variables, const PrValue *value, PrError *error);

/* Overrides one from "NAME=TEXT". */
PrStatus prVariablesAssign(PrVariables *variables, const char *assignment, PrError *error);

/* Overrides the variable that `cell->key` names with the text of a shot list's cell. No ${...} in it means
 * anything, even if the variable is a list and so takes YAML. */
PrStatus prVariablesTakeCell(PrVariables *variables, const PrValue *cell, PrError *error);

/* Works out the value of the index-th, once all overrides are in. */
PrStatus prVariablesResolve(PrVariables *variables, size_t index, PrError *error);

/* Once all are resolved: adds "NAME=TEXT" for each variable that is declared as {env: NAME} and has a cell.
 */
PrStatus prVariablesListStandIns(PrVariables *variables, PrNames *assignments, PrError *error);

/* A scalar that is one ${NAME} and nothing else becomes that variable's value, with its kind and its place.
 */
PrStatus prVariablesSubstitute(PrVariables *variables, const PrValue *value, PrValue *result, PrError *error);

/* A scalar that stands for exactly this text. */
PrStatus prValueFromText(const char *text, PrArena *arena, PrValue *value, PrError *error);

/* The text that a scalar stands for, where it cannot change from frame to frame. */
PrStatus prValueToText(const PrValue *value, PrArena *arena, const char **text, PrError *error);
