/* Gives a kernel's uniforms the values that a comp sets. */
#pragma once

#include "kernel/pr_kernel.h"

/* Makes the params of `op` the kernel's block of uniforms at the lowering's frame. `given` is the map of
 * values by name, or NULL. */
PrStatus prLowerUniforms(PrLowering *lowering, const PrKernel *kernel, const PrValue *given, PrOp *op,
                         PrError *error);
