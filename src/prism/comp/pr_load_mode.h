/* What the loader does about errors. */
#pragma once

typedef enum PrLoadMode {
    PR_LOAD_STRICT,   /* an error gives no graph */
    PR_LOAD_TOLERANT, /* an error becomes the problem of its node, or of the graph */
    PR_LOAD_FRAGMENT, /* likewise, but only values are checked: nothing is missing, and no include is read */
} PrLoadMode;
