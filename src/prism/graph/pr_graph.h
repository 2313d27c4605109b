/* The inside of a graph: its nodes and the settings of the whole comp. */
#pragma once

#include <prism/pr_pool_allocator.h>

#include "base/pr_hash.h"
#include "base/pr_util.h"
#include "graph/pr_node.h"
#include "image/pr_timecode.h"

typedef enum PrPrecision { PR_PRECISION_AUTO, PR_PRECISION_HALF, PR_PRECISION_FLOAT } PrPrecision;

/* The texts come from malloc, or are NULL for the default. */
typedef struct PrGraphSettings {
    char *frames;
    PrRate rate;
    enum { PR_RATE_DEFAULT, PR_RATE_STATED, PR_RATE_OF_SOURCE } rate_from; /* the last may replace `rate` */
    int32_t width, height;
    PrPrecision precision;
    char *ocio, *working_space;
    char *output; /* the name of the node that stands for the comp */
} PrGraphSettings;

typedef struct PrNodeManager {
    PrPool pool;
    PR_ARRAY(PrNode *) list;
    PrHashMap by_name; /* to an index into the list, which a removal may have left stale */
} PrNodeManager;

/* Texts from malloc, each once. */
typedef PR_ARRAY(char *) PrNames;

/* Gives the list's own copy of `name`, or NULL when memory runs out. */
const char *prNamesIntern(PrNames *names, const char *name);

struct PrGraph {
    PrGraphSettings settings;
    PrNodeManager nodes;
    PrPool edges;
    char *problem;       /* what is wrong with a document outside its nodes, from malloc, or NULL */
    PrNames files;       /* the comp files that it came from */
    PrNames environment; /* the variables that those asked for */
    PrNames context;     /* "NAME=TEXT": OpenColorIO's context variables, in place of the environment's */
};

/* prGraphAddNode, for a type whose entry is known. */
PrStatus prGraphAddEntry(PrGraph *graph, PrNodeType type, const PrNodeTypeEntry *entry, const char *name,
                         PrNode **node, PrError *error);

/* Lists `roots` and all that feeds them, each node after its inputs. `order` has room for every node. */
PrStatus prGraphUpstream(const PrGraph *graph, const PrNode *const *roots, size_t root_count, PrNode **order,
                         size_t *count, PrError *error);
