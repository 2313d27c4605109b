/* Nodes, their edges and what a node type declares. */
#pragma once

#include <prism/pr_graph.h>

#include "graph/pr_param_values.h"

typedef struct PrLowering PrLowering;
typedef struct PrLayer PrLayer;

enum { PR_NODE_PORTS = 4 };

typedef struct PrPort {
    const char *name;
    const char *help; /* NULL for a port that only the loader connects */
    bool optional;
    PrPortKind kind;
} PrPort;

typedef enum PrShaderType { PR_SHADER_TYPE_FRAGMENT, PR_SHADER_TYPE_COMPUTE } PrShaderType;

/* How the fragment back end runs a node. Without a name, it links one from the node's functions. */
typedef struct PrNodeShader {
    PrShaderType type;
    const char *name; /* such as "grade.frag" */
    uint32_t push_constant_size;
    const char *op; /* the one operation that it runs, as prOpName has it */
} PrNodeShader;

typedef struct PrNodeTypeEntry {
    const char *name;
    const char *group; /* its section in the node reference */
    const char *help;  /* one line */
    const char *notes; /* the rest of its reference, as Markdown, or NULL */

    /* The first is the main input: what `bypass` passes on and `mask` and `mix` fade to, and where the
     * display window and metadata come from. */
    PrPort ports[PR_NODE_PORTS];
    const PrParam *params;
    size_t settings_size; /* of the struct that `params` fills */
    bool maskable;        /* also takes mask, mask_channel, invert_mask and mix */
    bool unpremultiplies; /* also takes unpremult */
    PrNodeShader shader;

    /* Optional. Names the inputs wanted, and at which frames, with prLowerWant; the default is all of
     * them, at the node's own frame. */
    PrStatus (*want)(PrLowering *lowering, const void *settings, PrError *error);

    /* Adds the operations that make the node's picture. `layer` starts as the main input's, or else as
     * an empty one of the comp's size. NULL leaves it so. */
    PrStatus (*lower)(PrLowering *lowering, const void *settings, PrLayer *layer, PrError *error);

    /* Optional. Makes first..last, which starts as the frames that its inputs have on disk, the node's own;
     * first > last stands for none. */
    PrStatus (*range)(PrLowering *lowering, const void *settings, int32_t *first, int32_t *last,
                      PrError *error);
} PrNodeTypeEntry;

typedef struct PrGraphEdge {
    PrNode *from, *to;
    size_t port;     /* an index into the ports of `to`, or PR_MASK_PORT */
    char *port_name; /* whole: "layers.depth" */
    const char *key; /* the part of it after the dot, or NULL */
    struct PrGraphEdge *next_input;
} PrGraphEdge;

enum { PR_MASK_PORT = PR_NODE_PORTS };

struct PrNode {
    PrNodeType type;
    const PrNodeTypeEntry *entry;
    char *name;
    char *place; /* "FILE:LINE", from malloc, or NULL */
    PrParamValues values;
    PrGraphEdge *inputs; /* ordered by port, then by key */
    size_t index;        /* in the graph's list, which removing a node reorders */
    size_t reader_count;
    void *attached; /* the node type's own, from malloc, or NULL */
};

/* The settings that the graph handles for every node type that takes them. */
typedef struct PrCommonSettings {
    bool bypass;
    double mix;
    int mask_channel;
    bool invert_mask;
    bool unpremult;
} PrCommonSettings;

/* Walks a type's own parameters, then the common ones that it takes. NULL past the last. */
const PrParam *prNodeTypeParam(const PrNodeTypeEntry *entry, size_t index);

/* The port of that index, up to and with PR_MASK_PORT, or NULL if the type has none there. */
const PrPort *prNodeTypePort(const PrNodeTypeEntry *entry, size_t index);

PrStatus prNodeCommonSettings(const PrNode *node, PrMoment moment, PrArena *arena, PrCommonSettings *settings,
                              PrError *error);

/* Fails if a required input or parameter is missing. */
PrStatus prNodeCheck(const PrNode *node, PrError *error);

/* Puts the node's place and name before the message. */
void prNodeBlame(const PrNode *node, PrError *error);
