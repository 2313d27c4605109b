/* Turns a formula for each channel into per-pixel operations, which then fuse like any others. */
#pragma once

#include "core/pr_expression.h"
#include "core/pr_lower.h"

/* What a variable stands for: a constant, or a channel of an operation. */
typedef struct PrFormulaValue {
    bool constant;
    bool animated; /* of a constant: whether it differs by frame */
    double number;
    const PrOp *op;
    int channel;
} PrFormulaValue;

typedef struct PrFormula {
    PrExpression expression;
    const PrFormulaValue *variables;
} PrFormula;

PrStatus prFormulasLower(PrLowering *lowering, const PrFormula formulas[4], PrRect window,
                         const PrOp **result, PrError *error);
