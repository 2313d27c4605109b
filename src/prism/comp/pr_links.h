/* Links: expressions that name other parameters. */
#pragma once

#include "graph/pr_graph.h"

/* Lets the values that the node is given from now on have links. */
void prLinksAllow(const PrGraph *graph, PrNode *node);
