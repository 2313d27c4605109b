/* The node graph. Any number of threads may read a graph, or render it, while none changes it. */
#ifndef PRISM_PR_GRAPH_H
#define PRISM_PR_GRAPH_H

#include <prism/pr_base.h>

PR_BEGIN_DECLS

typedef struct PrGraph PrGraph;
typedef struct PrNode PrNode; /* belongs to its graph, and never moves */

/* docs/nodes.md describes each type. Those of release 1.0 are listed here, and keep their numbers. Later ones
 * have no enumerator: prNodeTypeFind gives their numbers, which may differ from one release to the next, so
 * store a type's name and never its number. */
typedef enum PrNodeType {
    PR_NODE_TYPE_READ,
    PR_NODE_TYPE_WRITE,
    PR_NODE_TYPE_BLUR,
    PR_NODE_TYPE_GRADE,
    PR_NODE_TYPE_BLEND,
    PR_NODE_TYPE_INCLUDE,
    PR_NODE_TYPE_INPUT,
    PR_NODE_TYPE_COLORSPACE,
    PR_NODE_TYPE_DISPLAY,
    PR_NODE_TYPE_LUT,
    PR_NODE_TYPE_CDL,
    PR_NODE_TYPE_CONSTANT,
    PR_NODE_TYPE_PREMULT,
    PR_NODE_TYPE_UNPREMULT,
    PR_NODE_TYPE_SATURATION,
    PR_NODE_TYPE_HUE,
    PR_NODE_TYPE_EXPOSURE,
    PR_NODE_TYPE_COLOR_MATRIX,
    PR_NODE_TYPE_INVERT,
    PR_NODE_TYPE_CLAMP,
    PR_NODE_TYPE_SHUFFLE,
    PR_NODE_TYPE_SWITCH,
    PR_NODE_TYPE_DISSOLVE,
    PR_NODE_TYPE_DEPTH_MERGE,
    PR_NODE_TYPE_KERNEL,
    PR_NODE_TYPE_CRYPTOMATTE,
    PR_NODE_TYPE_TRANSFORM,
    PR_NODE_TYPE_CORNER_PIN,
    PR_NODE_TYPE_REFORMAT,
    PR_NODE_TYPE_CROP,
    PR_NODE_TYPE_FLIP,
    PR_NODE_TYPE_STMAP,
    PR_NODE_TYPE_CONTACT_SHEET,
    PR_NODE_TYPE_SHARPEN,
    PR_NODE_TYPE_DEFOCUS,
    PR_NODE_TYPE_GLOW,
    PR_NODE_TYPE_LIGHT_WRAP,
    PR_NODE_TYPE_ERODE,
    PR_NODE_TYPE_DILATE,
    PR_NODE_TYPE_TIME_OFFSET,
    PR_NODE_TYPE_FRAME_HOLD,
    PR_NODE_TYPE_FRAME_BLEND,
    PR_NODE_TYPE_CHECKER,
    PR_NODE_TYPE_RAMP,
    PR_NODE_TYPE_RADIAL,
    PR_NODE_TYPE_NOISE,
    PR_NODE_TYPE_SHAPE,
    PR_NODE_TYPE_TEXT,
    PR_NODE_TYPE_CURVES,
    PR_NODE_TYPE_GRAIN,
    PR_NODE_TYPE_EXPRESSION,
    PR_NODE_TYPE_LUMA_KEY,
    PR_NODE_TYPE_CHROMA_KEY,
    PR_NODE_TYPE_DESPILL,
    PR_NODE_TYPE_MAX_ENUM = 0x7fffffff /* not a type: it lets C++ store the later types' numbers */
} PrNodeType;

PR_API PrStatus prGraphCreate(PrGraph **graph, PrError *error);
PR_API void prGraphDestroy(PrGraph *graph);

/* `name` is copied, and must be new to the graph. `node` may be NULL. */
PR_API PrStatus prGraphAddNode(PrGraph *graph, PrNodeType type, const char *name, PrNode **node,
                               PrError *error);

/* Removes the node and every edge to and from it. */
PR_API void prGraphRemoveNode(PrGraph *graph, PrNode *node);

/* NULL if no node has that name. */
PR_API PrNode *prGraphFindNode(const PrGraph *graph, const char *name);

/* Feeds the output of `from` to a port of `to`, in place of what fed it. A port that takes several nodes
 * is named with a key: "in.0", "layers.depth". A connection that would close a cycle is refused. */
PR_API PrStatus prGraphConnect(PrGraph *graph, PrNode *from, PrNode *to, const char *port, PrError *error);
PR_API PrStatus prGraphDisconnect(PrGraph *graph, PrNode *to, const char *port, PrError *error);

PR_API size_t prGraphNodeCount(const PrGraph *graph);

/* Fills `order`, which has room for every node, so that each node comes after its inputs. */
PR_API PrStatus prGraphTopologicalSort(const PrGraph *graph, PrNode **order, PrError *error);

PR_API const char *prNodeName(const PrNode *node);
PR_API PrNodeType prNodeType(const PrNode *node);

/* The node on the index-th connected port, or NULL past the last. `port`, if not NULL, gets its name. */
PR_API PrNode *prNodeInput(const PrNode *node, size_t index, const char **port);

PR_END_DECLS

#endif
