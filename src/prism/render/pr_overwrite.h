/* The guard that keeps a render from writing over a file that it reads, or that it also writes otherwise.
 * Every refusal is PR_ERROR_INVALID_DESCRIPTION. */
#pragma once

#include "compile/pr_program.h"

/* Some nodes of a graph, for the files that their parameters name. */
typedef struct PrGuarded {
    const PrGraph *graph;
    PrNode *const *nodes;
    size_t count;
} PrGuarded;

/* Checks one output of the program that was lowered for `frame`. */
PrStatus prRefuseOverwrite(const PrGuarded *upstream, PrProgram *program, size_t output, int32_t frame,
                           PrError *error);

/* Whether prRefuseOverwrite might refuse a write node's file, judged without opening any file. */
bool prMayOverwrite(const PrGuarded *upstream, const PrNode *write, int32_t frame, PrArena *arena);

/* Checks a report or a trace against all that the graph's nodes name, be it read or written, and against the
 * other of the two. Either path may be NULL. */
PrStatus prRefuseRecord(const PrGraph *graph, int32_t frame, const char *path, const char *other,
                        PrError *error);

/* Checks one against the files that a program reads. Some of them, such as a font, no parameter names. */
PrStatus prRefuseRecordOnRead(PrProgram *program, const char *path, PrError *error);
