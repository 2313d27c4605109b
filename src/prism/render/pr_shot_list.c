/* Loads a shot list, and the comp for each of its rows. */
#include "render/pr_shot_list.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/pr_file.h"
#include "comp/pr_comp.h"

static const char standard_input[] = "<stdin>";

/* When memory runs out the message is dropped; the shot's outcome still tells of the failure. */
static void keepMessage(void *user, PrLogLevel level, const char *message) {
    PrListedShot *shot = user;
    const char *copy = level == PR_LOG_INFO ? NULL : prArenaText(shot->arena, message);
    if (!copy || !prArrayPush(level == PR_LOG_ERROR ? &shot->errors : &shot->warnings, copy))
        return;
    shot->shown.errors = shot->errors.items;
    shot->shown.error_count = shot->errors.count;
    shot->shown.warnings = shot->warnings.items;
    shot->shown.warning_count = shot->warnings.count;
}

PrLog prShotLog(PrListedShot *shot) {
    return (PrLog){keepMessage, shot};
}

PrStatus prShotsRefuseSharedMistake(const PrShots *shots, PrError *error) {
    const PrError *first = &shots->items[0].shown.outcome;
    for (size_t i = 0; i < shots->count; i++) {
        const PrListedShot *shot = &shots->items[i];
        bool wrong = !shot->graph || shot->shown.outcome.status == PR_ERROR_INVALID_DESCRIPTION;
        if (!wrong || strcmp(shot->shown.outcome.message, first->message) != 0)
            return PR_OK;
    }
    return shots->count > 1 ? prFail(error, PR_ERROR_INVALID_DESCRIPTION, "%s", first->message) : PR_OK;
}

/* The bytes last as long as the list. */
static PrStatus readWhole(PrShots *shots, const char *path, PrBytes *bytes, PrError *error) {
    PR_TRY(strcmp(path, standard_input) == 0
               ? prFileReadDescriptor(STDIN_FILENO, path, PR_COMP_FILE_LIMIT, bytes, error)
               : prFileRead(path, PR_COMP_FILE_LIMIT, bytes, error));
    return prArenaAdopt(&shots->store.arena, free, bytes->data) ? PR_OK : prOutOfMemory(error);
}

/* Finds the comp's `vars`, or NULL. A pipe can be read only once, so the text goes into `comp` for all the
 * shots. */
static PrStatus readVariables(PrShots *shots, PrCompDesc *comp, const PrValue **variables, PrError *error) {
    PrBytes bytes = {0};
    if (!comp->text && !comp->path)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a comp needs a path or a text");
    if (!comp->text)
        PR_TRY(readWhole(shots, comp->path, &bytes, error));
    const char *text = comp->text ? comp->text : (const char *)bytes.data;
    PrValue root;
    PR_TRY(prYamlParse(comp->path ? comp->path : "<text>", text, comp->text ? strlen(text) : bytes.size,
                       &shots->store, &root, error));
    if (!comp->text && strlen(text) == bytes.size) /* a `text` cannot be UTF-16, as a file can */
        comp->text = text;
    const PrValue *found = prValueFind(&root, "vars");
    *variables = found && found->kind == PR_VALUE_MAP ? found : NULL;
    return PR_OK;
}

static PrStatus describeShot(const PrValue *row, PrArena *arena, PrShot *shot, PrError *error) {
    const char **cells = prArenaNew(arena, const char *, row->count);
    for (size_t i = 0; cells && i < row->count; i++)
        if (!(cells[i] = prArenaPrint(arena, "%s=%s", row->items[i].key, row->items[i].text)))
            return prOutOfMemory(error);
    const PrValue *named = prValueFind(row, "shot");
    const char *name = (named ? named : row->items)->text;
    int line = row->place.line;
    PrError label; /* its message is one line, whatever the name holds */
    if (line)
        prErrorSet(&label, PR_OK, "shot %.200s (line %d)", name, line);
    else
        prErrorSet(&label, PR_OK, "shot %.200s", name);
    *shot = (PrShot){name, line, prArenaText(arena, label.message), cells, row->count, "not_started"};
    return cells && shot->label ? PR_OK : prOutOfMemory(error);
}

static void loadShot(PrCompDesc comp, const PrRow *row, PrListedShot *shot) {
    comp.errors = prShotLog(shot);
    if (!row->fault) {
        prCompLoadWithCells(&comp, &row->cells, &shot->graph, &shot->shown.outcome);
        return;
    }
    prErrorSet(&shot->shown.outcome, PR_ERROR_INVALID_DESCRIPTION, "%s", row->fault);
    keepMessage(shot, PR_LOG_ERROR, shot->shown.outcome.message);
}

static PrStatus loadShots(PrShots *shots, const PrCompDesc *comp, const PrRows *rows, PrError *error) {
    PrArena *arena = &shots->store.arena;
    const PrShot **shown = prArenaNew(arena, const PrShot *, rows->list.count);
    if (!shown || !(shots->items = prArenaNew(arena, PrListedShot, rows->list.count)))
        return prOutOfMemory(error);
    shots->count = rows->list.count;
    shots->shown = (PrShotList){shown, shots->count};
    for (size_t i = 0; i < shots->count; i++) {
        PrListedShot *shot = &shots->items[i];
        shot->arena = arena;
        shown[i] = &shot->shown;
        PR_TRY(describeShot(&rows->list.items[i].cells, arena, &shot->shown, error));
        loadShot(*comp, &rows->list.items[i], shot);
    }
    return prShotsRefuseSharedMistake(shots, error);
}

static PrStatus keepPaths(PrShots *shots, const PrCompDesc *comp, const char *path, PrError *error) {
    if (!path)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION, "a shot list needs a path");
    bool list_is_piped = strcmp(path, "-") == 0,
         comp_is_piped = !comp->text && comp->path && strcmp(comp->path, "-") == 0;
    if (list_is_piped && comp_is_piped)
        return prFail(error, PR_ERROR_INVALID_DESCRIPTION,
                      "the comp and the list cannot both be standard input");
    PrArena *arena = &shots->store.arena;
    shots->list_path = list_is_piped ? standard_input : prArenaText(arena, path);
    if (comp->path)
        shots->comp_path = comp_is_piped ? standard_input : prArenaText(arena, comp->path);
    return shots->list_path && (shots->comp_path || !comp->path) ? PR_OK : prOutOfMemory(error);
}

static PrStatus readRows(PrShots *shots, PrRows *rows, PrError *error) {
    PrBytes bytes;
    PR_TRY(readWhole(shots, rows->path, &bytes, error));
    return prRowsParse(rows, (char *)bytes.data, bytes.size, error);
}

static PrStatus load(PrShots *shots, PrCompDesc comp, const char *const *cells, size_t cell_count,
                     PrError *error) {
    PrRows rows = {shots->list_path, .store = &shots->store};
    comp.path = shots->comp_path;
    PR_TRY(readVariables(shots, &comp, &rows.variables, error));
    PrStatus status =
        cell_count ? prRowsFromCells(&rows, cells, cell_count, error) : readRows(shots, &rows, error);
    if (status == PR_OK)
        status = loadShots(shots, &comp, &rows, error);
    free(rows.list.items);
    return status;
}

PrStatus prShotListLoad(const PrCompDesc *comp, const char *path, const char *const *cells, size_t cell_count,
                        PrShotList **list, PrError *error) {
    *list = NULL;
    PrShots *shots = calloc(1, sizeof *shots);
    if (!shots)
        return prOutOfMemory(error);
    PrStatus status = keepPaths(shots, comp, path, error);
    if (status == PR_OK)
        status = load(shots, *comp, cells, cell_count, error);
    if (status == PR_OK)
        *list = &shots->shown;
    else
        prShotListDestroy(&shots->shown);
    return status;
}

void prShotListDestroy(PrShotList *list) {
    PrShots *shots = (PrShots *)list;
    if (!shots)
        return;
    for (size_t i = 0; i < shots->count; i++) {
        prCheckDestroy(shots->items[i].check);
        prGraphDestroy(shots->items[i].graph);
        free(shots->items[i].errors.items);
        free(shots->items[i].warnings.items);
    }
    prArenaDestroy(&shots->store.arena);
    free(shots);
}
