/* Loading a comp for one row of a shot list. */
#pragma once

#include <prism/pr_comp.h>

#include "graph/pr_value.h"

/* Like prCompLoad. `cells` is NULL, or a map to texts from the names of variables and from "frames". The
 * `vars` and `sets` of `desc` override them. The file of a cell's place is the list, which counts among the
 * graph's files, and in whose folder a relative path starts. */
PrStatus prCompLoadWithCells(const PrCompDesc *desc, const PrValue *cells, PrGraph **graph, PrError *error);
