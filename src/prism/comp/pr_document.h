/* The inside of a document.
 *
 * The text is what is saved and what undo brings back. Edits do not touch it: each makes a new `root` that
 * shares all it can with the old one, which is cheap, and graphs are loaded straight from that. The text
 * catches up when a step ends or someone asks for it, by the smallest change from `parsed` to `root`. */
#pragma once

#include <prism/pr_document.h>

#include "base/pr_util.h"
#include "comp/pr_yaml.h"

/* A text of the document, and the file whose folder its relative paths start at. Both are from malloc. */
typedef struct PrSnapshot {
    char *text, *path;
} PrSnapshot;

typedef PR_ARRAY(PrSnapshot) PrSnapshots;

struct PrDocument {
    char *path; /* or NULL */
    char *text; /* UTF-8 */
    PrValueStore store;
    size_t parsed_bytes; /* of the store, before any edit */
    PrValue parsed, root;
    uint64_t revision;
    bool unshared; /* an alias has been spelled out */

    char *saved;          /* the text at the last open or save */
    bool on_disk;         /* and whether it was the file's */
    const char *encoding; /* of the file, if that is not UTF-8 */

    PrCompDesc options; /* its `vars` and `sets`, which live in the arena */
    PrArena arena;

    PrSnapshots undo, redo;
    PrSnapshot opening; /* from before the open group's first edit; empty until then */
    int groups;
    bool abandoned;
};

/* Makes a copy of `text` the document's. On failure it stays as it was. */
PrStatus prDocumentAdopt(PrDocument *document, const char *text, PrError *error);

/* Brings the text up to date with `root`, which ends the life of all values. It fails, and changes nothing,
 * if no text can stand for them, as past a limit. */
PrStatus prDocumentSync(PrDocument *document, PrError *error);

/* Ends an edit: `root`, whose values live in the store, becomes the document's. */
PrStatus prDocumentCommit(PrDocument *document, const PrValue *root, PrError *error);

/* Parses a value, or with a `name` for messages a whole text, into the document's store. */
PrStatus prDocumentParse(PrDocument *document, const char *name, const char *yaml, PrValue *value,
                         PrError *error);

/* The body of a node, or a failure that offers the nearest name. */
PrStatus prDocumentFindNode(const PrDocument *document, const char *name, const PrValue **body,
                            PrError *error);

/* Ends an edit by giving a node that body, or adding it. */
PrStatus prDocumentCommitNode(PrDocument *document, const char *name, const PrValue *body, PrError *error);
