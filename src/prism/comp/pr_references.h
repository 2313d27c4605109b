/* The places where a comp's values name nodes: ports, and links in expressions. */
#pragma once

#include "graph/pr_link_name.h"
#include "graph/pr_node.h"

/* The type of the node with that body, or NULL if it has none that is known without its variables. */
const PrNodeTypeEntry *prBodyType(const PrValue *body);

/* Whether a key of that node is a port, and of which kind. An include takes any key but its own for one. */
bool prBodyPort(const PrValue *body, const char *key, PrPortKind *kind);

/* Gets a scalar that names a node, and may change it. False disconnects it. */
typedef bool (*PrReferenceVisit)(void *user, PrValue *name);

/* Visits the names on a node's ports, or on only the one that `key` names. It changes `body` in place, but
 * only where `visit` asks for that. */
void prVisitPorts(PrValue *body, const char *key, PrReferenceVisit visit, void *user);

/* The node of the comp itself that a scalar names: "look" for "look.grain". NULL if a variable decides. */
const char *prReferenceNode(const PrValue *name, PrArena *arena);

/* Changes, in place, the names in all ports, links and `output` of a comp whose items nothing shares. Where
 * `rename` gives NULL, a port is disconnected and a link stays as it is. */
PrStatus prRenameReferences(PrValue *root, PrLinkRename rename, void *user, PrArena *arena, PrError *error);
