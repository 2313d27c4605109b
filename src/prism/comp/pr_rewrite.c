/* Compares the values that a text has with those that it is to have, and decides which items stay. It goes
 * down the text in order, so that at each alias it knows what has become of the anchor. */
#include "comp/pr_rewrite.h"

#include <stdlib.h>
#include <string.h>

#include "comp/pr_splice.h"

typedef struct Writer {
    PrRewrite *rewrite;
    PrSplicer splicer;
    PrArena arena;
} Writer;

/* How the typed items of a list or a map pair with its values. */
typedef struct Pairing {
    const PrValue **before, **after; /* for each typed item; both NULL for a << */
    bool *kept;                      /* likewise */
    size_t *typed;                   /* for each item of the new value: the typed one's index, or as below */
} Pairing;

static const size_t ADDED = SIZE_MAX, INHERITED = SIZE_MAX - 1;

static void rewriteValue(Writer *writer, const PrSyntax *parent, PrSyntax *syntax, const PrValue *before,
                         const PrValue *after, int depth);

static void markGone(PrSyntax *syntax) {
    syntax->changed = true;
    for (size_t i = 0; i < syntax->count; i++)
        markGone(syntax->items[i]);
}

static bool isMerge(const PrSyntax *entry) {
    return entry->key && strcmp(entry->key, "<<") == 0;
}

/* Whether every alias in it still stands for what it did. */
static bool isIntact(const PrSyntax *syntax) {
    for (size_t i = 0; i < syntax->count; i++)
        if (!isIntact(syntax->items[i]))
            return false;
    return !syntax->target || !syntax->target->changed;
}

/* Whether the value of a << has that key. */
static bool brings(const PrSyntax *merged, const char *key) {
    merged = merged->target ? merged->target : merged;
    for (size_t i = 0; i < merged->count; i++) {
        const PrSyntax *item = merged->items[i];
        if (!item->key || isMerge(item) ? brings(item, key) : strcasecmp(item->key, key) == 0)
            return true;
    }
    return false;
}

/* A << can stay if it brings what it did, and nothing that the map is to lose. */
static bool keepsMerges(const PrSyntax *map, const PrValue *before, const PrValue *after) {
    for (size_t i = 0; i < map->count; i++) {
        if (!isMerge(map->items[i]))
            continue;
        if (!isIntact(map->items[i]))
            return false;
        for (size_t k = 0, hint = 0; k < before->count; k++)
            if (!prValueEntry(after, before->items[k].key, &hint) &&
                brings(map->items[i], before->items[k].key))
                return false;
    }
    return true;
}

static const PrValue *findRenamed(const PrValue *before, const PrValue *entry, const PrValue *after) {
    for (const PrValue *item = after->items; item < after->items + after->count; item++)
        if (item->place.start == entry->place.start && item->place.end == entry->place.end &&
            !prValueEntry(before, item->key, &(size_t){0}))
            return item;
    return NULL;
}

/* A map's values start with its typed entries, in their order, and go on with those that << brings. */
static void pairEntries(Writer *writer, const PrSyntax *map, const PrValue *before, const PrValue *after,
                        const Pairing *pairing) {
    bool merges = keepsMerges(map, before, after);
    writer->rewrite->unshared |= !merges;
    size_t own = 0, hint = 0;
    for (size_t i = 0; i < map->count; i++) {
        pairing->kept[i] = merges;
        if (isMerge(map->items[i]))
            continue;
        const PrValue *old = pairing->before[i] = &before->items[own++];
        const PrValue *twin = prValueEntry(after, old->key, &hint);
        twin = twin ? twin : findRenamed(before, old, after);
        pairing->kept[i] = twin && pairing->typed[twin - after->items] == ADDED;
        if (pairing->kept[i])
            pairing->typed[(pairing->after[i] = twin) - after->items] = i;
    }
    for (; merges && own < before->count; own++) {
        const PrValue *twin = prValueEntry(after, before->items[own].key, &hint);
        if (twin && prValueSame(twin, &before->items[own]))
            pairing->typed[twin - after->items] = INHERITED;
    }
}

/* Equal items at the end pair with each other, and the others by their indices. So an item that is added or
 * removed anywhere leaves the rest alone. */
static void pairItems(const PrValue *before, const PrValue *after, const Pairing *pairing) {
    size_t shorter = PR_MIN(before->count, after->count), head = 0, tail = 0;
    while (head < shorter && prValueSame(&before->items[head], &after->items[head]))
        head++;
    while (head + tail < shorter &&
           prValueSame(&before->items[before->count - 1 - tail], &after->items[after->count - 1 - tail]))
        tail++;
    for (size_t n = 0; n < shorter; n++) {
        bool at_end = n >= shorter - tail;
        size_t old = at_end ? n + before->count - shorter : n, now = at_end ? n + after->count - shorter : n;
        pairing->before[old] = &before->items[old];
        pairing->after[old] = &after->items[now];
        pairing->kept[old] = true;
        pairing->typed[now] = old;
    }
}

/* Lists the new items from that index of `after` up to the next typed one. */
static size_t listAdded(const PrValue *after, const Pairing *pairing, size_t from, const PrValue **added) {
    size_t count = 0;
    for (; from < after->count && pairing->typed[from] >= INHERITED; from++)
        if (pairing->typed[from] == ADDED)
            added[count++] = &after->items[from];
    return count;
}

/* False if no typed item can stay, so that the whole must be replaced. */
static bool rewriteItems(Writer *writer, PrSyntax *syntax, const PrValue *before, const PrValue *after,
                         int depth) {
    PrArena *arena = &writer->arena;
    const Pairing pairing = {prArenaNew(arena, const PrValue *, syntax->count),
                             prArenaNew(arena, const PrValue *, syntax->count),
                             prArenaNew(arena, bool, syntax->count), prArenaNew(arena, size_t, after->count)};
    const PrValue **added = prArenaNew(arena, const PrValue *, after->count);
    if (!pairing.before || !pairing.after || !pairing.kept || !pairing.typed || !added)
        return writer->splicer.failed = true;
    for (size_t i = 0; i < after->count; i++)
        pairing.typed[i] = ADDED;
    if (syntax->kind == PR_SYNTAX_MAP)
        pairEntries(writer, syntax, before, after, &pairing);
    else
        pairItems(before, after, &pairing);
    const bool *first = memchr(pairing.kept, true, syntax->count);
    if (!first)
        return !syntax->count && !after->count;

    const PrSplicedItems items = {syntax, pairing.kept, depth + 1};
    size_t count = listAdded(after, &pairing, 0, added);
    if (count)
        prSpliceBefore(&writer->splicer, &items, (size_t)(first - pairing.kept), added, count);
    for (size_t i = 0; i < syntax->count; i++) {
        PrSyntax *item = syntax->items[i];
        const PrValue *now = pairing.after[i];
        if (!pairing.kept[i]) {
            markGone(item);
            prSpliceOut(&writer->splicer, &items, i);
            continue;
        }
        if (now && now->key && strcmp(now->key, pairing.before[i]->key) != 0)
            prSpliceKey(&writer->splicer, item, now->key);
        if (now)
            rewriteValue(writer, syntax, item, pairing.before[i], now, depth + 1);
        count = now ? listAdded(after, &pairing, (size_t)(now - after->items) + 1, added) : 0;
        prSpliceAfter(&writer->splicer, &items, i, added, count);
    }
    return true;
}

static void rewriteValue(Writer *writer, const PrSyntax *parent, PrSyntax *syntax, const PrValue *before,
                         const PrValue *after, int depth) {
    const char *typed = writer->splicer.text + syntax->content;
    bool stays;
    if (syntax->target) {
        const PrValue *meant = syntax->target->changed ? syntax->target->now : before;
        stays = meant && prValueSame(meant, after);
        writer->rewrite->unshared |= !stays;
    } else if (syntax->kind == PR_SYNTAX_SCALAR) {
        stays = prValueSame(before, after) && !(writer->rewrite->quotes && (*typed == '|' || *typed == '>'));
    } else if (parent->flow && !syntax->flow) { /* the map in [at: 0] has no brackets to hold a change */
        stays = prValueSame(before, after) && isIntact(syntax);
    } else {
        stays = before->kind == after->kind && rewriteItems(writer, syntax, before, after, depth);
    }
    if (!stays) {
        markGone(syntax);
        prSpliceValue(&writer->splicer, parent, syntax, after, depth);
    }
    syntax->changed = syntax->anchored && !prValueSame(before, after);
    syntax->now = after;
}

/* Splicing is simpler where every line ends, so a last line that does not is given a break for the while. */
static PrStatus rewriteText(Writer *writer, PrError *error) {
    PrRewrite *rewrite = writer->rewrite;
    const char *text = rewrite->text, *first_break = text + strcspn(text, "\r\n");
    bool ended = strchr("\r\n", text[strlen(text) - 1]);
    const char *newline = ended ? "" : *first_break != '\r' ? "\n" : first_break[1] == '\n' ? "\r\n" : "\r";
    if (!(text = prArenaPrint(&writer->arena, "%s%s", text, newline)))
        return prOutOfMemory(error);
    PrSyntax *root;
    PR_TRY(prSyntaxRead(text, &writer->arena, &root, error));
    PR_TRY(prSplicerStart(&writer->splicer, text, root, error));
    writer->splicer.spelling.quotes = rewrite->quotes;
    if (!rewriteItems(writer, root, rewrite->before, rewrite->after, 0))
        prSpliceValue(&writer->splicer, &(PrSyntax){.flow = true}, root, rewrite->after, 0);
    PR_TRY(prSplicerFinish(&writer->splicer, &rewrite->result, error));
    char *end = rewrite->result + strlen(rewrite->result);
    while (!ended && end > rewrite->result && strchr("\r\n", end[-1]))
        *--end = 0;
    return PR_OK;
}

PrStatus prRewrite(PrRewrite *rewrite, PrError *error) {
    Writer writer = {rewrite};
    rewrite->result = NULL;
    PrStatus status = rewriteText(&writer, error);
    prArenaDestroy(&writer.arena);
    return status;
}
