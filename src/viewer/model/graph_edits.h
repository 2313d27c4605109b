/* Edits of the node graph, with the habits of compositors. Each also writes down where all the nodes are, so
 * that they stay there. */
#pragma once

#include "comp.h"

using Names = std::vector<std::string>;
using Places = std::vector<std::pair<std::string, ImVec2>>;

void placeNodes(Comp &comp, const Places &places);
void setBackdrops(Comp &comp, const std::vector<Backdrop> &backdrops);
void addBackdrop(Comp &comp, const Names &around, ImVec2 otherwise);
void tidyNodes(Comp &comp);

bool wire(Comp &comp, const std::string &from, const std::string &to, const std::string &port);

/* The new node goes into the stream below the last of `selected`, and the others feed its further ports. If
 * it takes none, it goes to `position`. Gives its name, or "". */
std::string addNode(Comp &comp, const Value &body, const Names &selected, ImVec2 position);

/* Puts a node into the wire that feeds a port of `reader`. */
void insertNode(Comp &comp, const Node &node, const Node &reader, size_t port);

/* Their readers get their main inputs instead. */
void deleteNodes(Comp &comp, const Names &names);

void toggleBypass(Comp &comp, const Names &names);

/* Gives the names of the new nodes. It refreshes the comp. */
Names pasteNodes(Comp &comp, const std::string &text, ImVec2 position);
