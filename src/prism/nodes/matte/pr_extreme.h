/* Eroding and dilating along an axis. */
#pragma once

#include "compile/pr_lower.h"

/* A positive radius, in pixels, dilates and grows the window as far as `edge_clamp`. A negative one erodes.
 */
PrStatus prLowerExtreme(PrLowering *lowering, const PrOp **op, PrRect edge_clamp, bool vertical,
                        double radius, PrError *error);
