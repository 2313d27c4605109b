/* Keeps a render from writing over what it reads, or over what it writes elsewhere. */
#pragma once

#include "compile/pr_program.h"

/* Checks one output of the program that was lowered for `moment`. `upstream` is every node that feeds a write
 * node of the render. */
PrStatus prRefuseOverwrite(PrProgram *program, size_t output, PrMoment moment, PrNode *const *upstream,
                           size_t upstream_count, PrError *error);
