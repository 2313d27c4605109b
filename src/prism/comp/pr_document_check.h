/* Checks one edited key of a document, without loading the whole comp. */
#pragma once

#include "comp/pr_document.h"

/* Fails if `entry`, a key of `body`, holds what its parameter or port does not take. `body` is to be the node
 * `name`. A value that is wrong only together with others, such as a link, shows in the graph instead. */
PrStatus prDocumentCheckNodeKey(PrDocument *document, const char *name, const PrValue *body,
                                const PrValue *entry, PrError *error);

/* The same for a top-level key of `root`. */
PrStatus prDocumentCheckTopKey(PrDocument *document, const PrValue *root, const PrValue *entry,
                               PrError *error);
