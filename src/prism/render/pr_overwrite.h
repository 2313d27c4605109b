/* Keeps a render from writing over what it reads, or over what it writes elsewhere. */
#pragma once

#include "render/pr_selection.h"

/* Checks one output of the program of `frame`. */
PrStatus prRefuseOverwrite(const PrSelection *selection, int32_t frame, PrProgram *program, size_t output,
                           PrError *error);
