/* Turns a formula for each channel into per-pixel operations, which then fuse like any others. */
#pragma once

#include "compile/pr_lower.h"
#include "graph/pr_expression.h"

/* What a variable stands for: a constant, or a channel of an operation. */
typedef struct PrFormulaInput {
    bool constant;
    bool animated; /* of a constant: whether it differs by frame */
    double number;
    const PrOp *op;
    int channel;
} PrFormulaInput;

typedef struct PrFormula {
    PrExpression expression;
    const PrFormulaInput *variables;
} PrFormula;

PrStatus prFormulasLower(PrLowering *lowering, const PrFormula formulas[4], PrRect window,
                         const PrOp **result, PrError *error);
