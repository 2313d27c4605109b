/* Gives one key of a node, or one top-level key, its value. Variables are already substituted. */
#pragma once

#include "graph/pr_graph.h"

/* What names in a value refer to. */
typedef struct PrSetting {
    PrGraph *graph;
    const char *scope; /* "look." inside the include named look; else "" */
    PrArena *arena;    /* for what is needed only while loading */
    PrError *error;
} PrSetting;

/* Sets the parameter, connects the port, or both, that `entry->key` names. */
PrStatus prSetNodeKey(const PrSetting *setting, PrNode *node, const PrValue *entry);

/* Sets one of pr_graph_keys. */
PrStatus prSetGraphKey(const PrSetting *setting, const PrValue *entry);

/* The node that a scalar names. */
PrStatus prSettingNode(const PrSetting *setting, const PrValue *name, PrNode **node);

/* Fails for a name that no node in that scope has, and offers the nearest. */
PrStatus prRefuseNode(const PrGraph *graph, const char *scope, const char *name, PrError *error);

/* The path that a scalar names, as seen from the current folder. */
PrStatus prSettingPath(const PrSetting *setting, const PrValue *value, const char **path);

extern const PrParam pr_graph_keys[];
