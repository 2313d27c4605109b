/* Looks things up in a table of parameters. */
#include "graph/pr_param.h"

#include <string.h>

const PrParam *prParamFind(const PrParam *table, const char *name, size_t length) {
    const PrParam *found = NULL;
    for (const PrParam *param = table; param && param->name; param++) {
        if (strncasecmp(param->name, name, length) != 0 || param->name[length])
            continue;
        if (!found || strncmp(param->name, name, length) == 0)
            found = param;
    }
    return found;
}

PrStatus prParamCheckCount(const PrParam *param, size_t count, const char *what, PrError *error) {
    bool few = count < param->min_count;
    if (!few && (!param->max_count || count <= param->max_count))
        return PR_OK;
    const char *bound = param->min_count == param->max_count ? "" : few ? "at least " : "at most ";
    return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "expected %s%zu %s, found %zu", bound,
                  few ? param->min_count : param->max_count, what, count);
}
