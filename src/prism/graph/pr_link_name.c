/* Reads and rewrites the names in links. A name that is not a word goes in single quotes, in which '' is a
 * quote and, as everywhere in a comp, $$ is a $. */
#include "graph/pr_link_name.h"

#include <string.h>

#include "graph/pr_value.h"

static size_t wordLength(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static size_t nameLength(const char *text) {
    if (*text != '\'')
        return wordLength(text);
    for (const char *end = strchr(text + 1, '\''); end; end = strchr(end + 2, '\''))
        if (end[1] != '\'')
            return (size_t)(end + 1 - text);
    return 0;
}

/* The length of ".name" or "[0]", or 0. */
static size_t partLength(const char *text) {
    size_t inner = *text == '.' ? nameLength(text + 1) : *text == '[' ? strspn(text + 1, "0123456789") : 0;
    return !inner ? 0 : *text == '.' ? inner + 1 : text[inner + 1] == ']' ? inner + 2 : 0;
}

size_t prLinkLength(const char *text) {
    size_t length = prDecimalLength(text) ? 0 : nameLength(text);
    if (!length || text[length] != '.' || !partLength(text + length))
        return 0;
    while (partLength(text + length))
        length += partLength(text + length);
    return length;
}

const char *prLinkPath(const char *text, size_t length, PrArena *arena) {
    char *path = prArenaAlloc(arena, length + 1, 1), *out = path;
    bool quoted = false;
    for (const char *at = text; path && at < text + length; at++) {
        if (quoted && (*at == '\'' || *at == '$') && at[1] == *at)
            *out++ = *at++;
        else if (*at == '\'')
            quoted = !quoted;
        else if (!quoted && *at == '[')
            *out++ = '.';
        else if (quoted || *at != ']')
            *out++ = *at;
    }
    return path;
}

static const char *spellName(const char *name, PrArena *arena) {
    if (!name[wordLength(name)] && !prDecimalLength(name))
        return name;
    char *quoted = prArenaAlloc(arena, strlen(name) + 2, 2), *out = quoted;
    if (!quoted)
        return NULL;
    for (*out++ = '\''; *name; *out++ = *name++)
        if (*name == '\'' || *name == '$')
            *out++ = *name;
    *out = '\'';
    return quoted;
}

/* The length of what is no link: a variable, a number, a word or one character. */
static size_t otherLength(const char *text) {
    size_t length = strncmp(text, "${", 2) == 0 ? strcspn(text, "}") : prDecimalLength(text);
    length = length ? length : nameLength(text + (*text == '.')) + (*text == '.');
    return length ? length : 1;
}

const char *prLinksRename(const char *text, PrLinkRename rename, void *user, PrArena *arena) {
    for (size_t at = 0; text && text[at];) {
        size_t length = prLinkLength(text + at), old_length = nameLength(text + at);
        if (!length) {
            at += otherLength(text + at);
            continue;
        }
        const char *old = prLinkPath(text + at, old_length, arena);
        if (!old)
            return NULL;
        const char *name = rename(user, old);
        if (name && name != old) {
            if (!(name = spellName(name, arena)))
                return NULL;
            text = prArenaPrint(arena, "%.*s%s%s", (int)at, text, name, text + at + old_length);
            length = length - old_length + strlen(name);
        }
        at += length;
    }
    return text;
}
