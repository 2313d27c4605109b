/* One `error` for a whole test program. Include it after the headers whose inline functions use that name. */
#pragma once

#include "support/test.h"

static PrError error;
