/* Where each part of a comp is typed in its text, for changing that part alone. */
#pragma once

#include "graph/pr_value.h"

/* Unlike a value, this shows aliases and << as they are typed. The positions are bytes of the text:
 *
 *     gain: &warm [1.2, 1, 0.8]
 *     ^   ^      ^^            ^
 *     |   |      |content      end
 *     |   |      lead, which without an anchor or a tag is just after the colon or the dash
 *     |   key_end
 *     start, which in a list is at the dash */
typedef struct PrSyntax {
    enum { PR_SYNTAX_SCALAR, PR_SYNTAX_LIST, PR_SYNTAX_MAP, PR_SYNTAX_ALIAS } kind;
    bool flow;       /* a list or a map in brackets */
    bool anchored;   /* aliases may stand for it */
    bool no_colon;   /* an entry that is only a key */
    const char *key; /* of an entry of a map */
    size_t start, key_end, lead, content, end;
    size_t tag, tag_end;           /* both 0 if it has none */
    size_t comma;                  /* that follows it in brackets, or 0 */
    const struct PrSyntax *target; /* of an alias */
    struct PrSyntax **items;
    size_t count;

    /* The rewriter notes here what has become of it, for the aliases further down. */
    bool changed;
    const PrValue *now; /* if it is changed; NULL if it is gone */
} PrSyntax;

/* `text` is UTF-8 that prYamlParse has accepted. */
PrStatus prSyntaxRead(const char *text, PrArena *arena, PrSyntax **root, PrError *error);
