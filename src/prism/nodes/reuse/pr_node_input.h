/* The settings of an input node, which the loader of comps reads too. */
#pragma once

#include <stdbool.h>

typedef struct PrInputSettings {
    bool optional;
} PrInputSettings;
