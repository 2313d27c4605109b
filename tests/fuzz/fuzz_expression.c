/* Expressions: whatever parses must be a program that its stack can run.
 * fuzz-module: graph
 */
#include <string.h>

#include "fuzz.h"
#include "graph/pr_expression.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"frame", "r", "R", "b.a", NULL};
    char *text = strndup((const char *)data, size);
    PrArena arena = {0};
    PrExpression expression;
    PrError error;
    if (text && prExpressionParseLinked(text, names, &arena, &expression, &error) == PR_OK) {
        size_t height = 0;
        for (size_t i = 0; i < expression.count; i++) {
            if (height < expression.instructions[i].arity)
                abort();
            height = height - expression.instructions[i].arity + 1;
        }
        if (height != 1)
            abort();
        prExpressionEvaluate(&expression, (const double[]){1001, -0.5, 0, 1e300});
    }
    prArenaDestroy(&arena);
    free(text);
    return 0;
}
