/* Other ways to load a comp: for one row of a shot list, and from a document's values. */
#pragma once

#include <prism/pr_comp.h>

#include "comp/pr_load_mode.h"
#include "graph/pr_value.h"

/* Like prCompLoad. `cells` is NULL, or a map to texts from the names of variables and from "frames". The
 * `vars` and `sets` of `desc` override them. The file of a cell's place is the list, which counts among the
 * graph's files, and in whose folder a relative path starts. */
PrStatus prCompLoadWithCells(const PrCompDesc *desc, const PrValue *cells, PrGraph **graph, PrError *error);

/* Fails unless the value of a whole file is a map. */
PrStatus prCompCheckRoot(const PrValue *root, PrError *error);

/* Loads `root` as if it were the file of `desc`. The graph does not depend on it. */
PrStatus prCompLoadValues(const PrCompDesc *desc, const PrValue *root, PrLoadMode mode, PrGraph **graph,
                          PrError *error);
