/* What a key needs to know of a screen's colour. */
#pragma once

#include <math.h>

#include "base/pr_error.h"

typedef struct PrScreen {
    int primary;   /* its strongest channel */
    double excess; /* of that over the balance of the other two; positive */
} PrScreen;

/* Fails for a grey. */
static inline PrStatus prScreenOf(const double color[4], double balance, PrScreen *screen, PrError *error) {
    int primary = color[1] >= fmax(color[0], color[2]) ? 1 : color[2] >= color[0] ? 2 : 0;
    double one = color[(primary + 1) % 3], other = color[(primary + 2) % 3];
    *screen =
        (PrScreen){primary, color[primary] - (fmin(one, other) * (1 - balance) + fmax(one, other) * balance)};
    if (!(screen->excess > 1e-6))
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "screen: no channel of [%g, %g, %g] stands out; for a grey screen, use luma_key",
                      color[0], color[1], color[2]);
    return PR_OK;
}
