/* Makes the context in which a graph is lowered. */
#pragma once

#include "compile/pr_lower.h"

/* For `fps: source` it looks the rate up in the graph's files: those with many frames first, then stills. */
PrLowerContext prLowerContextOf(const PrGraph *graph, PrAssets *assets, uint64_t memory);
