/* Dragged numbers: each becomes a --set on top of the comp, until it is saved into the file. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "failure.h"
#include "viewer.h"

#define NOTIFY(viewer, ...) snprintf((viewer)->notice, sizeof(viewer)->notice, __VA_ARGS__)

void reloadScene(Viewer *viewer) {
    viewer->loader.reload = true;
    loaderWake(&viewer->loader);
}

/* A colour's alpha is left out while it is the one that three numbers would give. */
size_t numbersShown(const PrParamInfo *info, const PrParamState *state) {
    if (info->type != PR_PARAM_COLOR || state->count < 4)
        return state->count;
    const char *fourth = info->initial;
    for (int i = 0; i < 3 && fourth; i++)
        fourth = strchr(fourth + 1, ' ');
    return state->numbers[3] == (fourth ? strtod(fourth, NULL) : 1) ? 3 : 4;
}

/* A hundred points of dragging change a number by about its own power of ten. */
static double draggedValue(const NumberDrag *drag, double dragged) {
    double start = drag->start.numbers[drag->element == ALL_ELEMENTS ? 0 : drag->element];
    double per_point = pow(10, floor(log10(fmax(fabs(start), 1))) - 2), fine = per_point / 10;
    if (drag->info.type == PR_PARAM_INTEGER)
        per_point = 0.1, fine = 1;
    double value = start + round(dragged * per_point / fine) * fine;
    return fabs(value) < fine / 1000 ? fmax(0, drag->info.min)
                                     : fmin(fmax(value, drag->info.min), drag->info.max);
}

static void spellEdit(const NumberDrag *drag, double value, char edit[EDIT_SIZE]) {
    FILE *text = fmemopen(edit, EDIT_SIZE, "w");
    if (!text)
        return;
    fprintf(text, "%s=", drag->path);
    size_t count = drag->whole && drag->element != ALL_ELEMENTS ? numbersShown(&drag->info, &drag->start) : 0,
           row = drag->info.row;
    if (!count)
        fprintf(text, "%.10g", value);
    for (size_t i = 0; i < count; i++)
        fprintf(text, "%s%s%.10g%s%s", i ? ", " : "[", row && i % row == 0 ? "[" : "",
                (int)i == drag->element ? value : drag->start.numbers[i],
                row && i % row == row - 1 ? "]" : "", i + 1 == count ? "]" : "");
    fclose(text);
}

/* Replaces the last edit if that has the same path, so that one undo takes back all the dragging of one
 * number. */
static bool putEdit(Recipe *recipe, const NumberDrag *drag, double value) {
    size_t length = strlen(drag->path);
    const char *last = recipe->edit_count ? recipe->edits[recipe->edit_count - 1] : "";
    if (strncmp(last, drag->path, length) != 0 || last[length] != '=') {
        if (recipe->edit_count == EDIT_LIMIT)
            return false;
        recipe->edit_count++;
    }
    spellEdit(drag, value, recipe->edits[recipe->edit_count - 1]);
    return true;
}

/* How a value is typed in the file is not known here, so a path is good if the comp loads with it. */
static bool tryPath(Viewer *viewer, bool whole, const char *element, const char *key) {
    NumberDrag *drag = &viewer->number;
    Recipe recipe = viewer->loader.recipe;
    drag->whole = whole;
    snprintf(drag->path, sizeof drag->path, "%.255s.%s%s%s", prNodeName(viewer->loader.scene.nodes[0]),
             drag->info.name, element, key);
    PrGraph *graph = NULL;
    PrError error;
    bool good = putEdit(&recipe, drag, draggedValue(drag, 0)) &&
                sceneLoadGraph(&viewer->loader.source, &recipe, &graph, &error) == PR_OK;
    prGraphDestroy(graph);
    return good;
}

/* An animated number gets a key at the current frame. */
static bool findPath(Viewer *viewer) {
    const NumberDrag *drag = &viewer->number;
    char key[32] = "", flat[32], nested[64];
    int element = drag->element == ALL_ELEMENTS ? 0 : drag->element,
        row = drag->info.row ? (int)drag->info.row : 1;
    if (drag->start.animated)
        snprintf(key, sizeof key, ".keys.%d", viewer->loader.frame);
    snprintf(flat, sizeof flat, ".%d", element);
    snprintf(nested, sizeof nested, ".%d.%d", element / row, element % row);
    bool listed = drag->info.type == PR_PARAM_NUMBERS && drag->start.set;
    return (!listed && tryPath(viewer, true, "", key)) || tryPath(viewer, false, nested, key) ||
           tryPath(viewer, false, flat, key) ||
           (listed && drag->start.count < PR_PARAM_STATE_NUMBERS && tryPath(viewer, true, "", key));
}

bool beginNumberDrag(Viewer *viewer, size_t param, int element) {
    const Loader *loader = &viewer->loader;
    const PrNode *node = loader->scene.nodes[0];
    NumberDrag *drag = &viewer->number;
    drag->element = element;
    if (!prNodeTypeParamInfo(prNodeType(node), param, &drag->info) ||
        prGraphGetNode(loader->scene.graph, node, drag->info.name, loader->frame, &drag->start, NULL) !=
            PR_OK)
        return false;
    if (loader->recipe.edit_count == EDIT_LIMIT)
        NOTIFY(viewer, "There are %d unsaved changes, which is the limit: save them first.", EDIT_LIMIT);
    else if (loader->scene_failure.status != PR_OK)
        NOTIFY(viewer, "Mend the comp first, or undo the last change with Ctrl+Z.");
    else if (!findPath(viewer))
        NOTIFY(viewer, "%s comes from an expression: change it in the comp.", drag->info.name);
    else
        return true;
    return false;
}

void dragNumber(Viewer *viewer) {
    putEdit(&viewer->loader.recipe, &viewer->number, draggedValue(&viewer->number, viewer->dragged));
    viewer->warned_of_edits = false;
    reloadScene(viewer);
}

void undoEdit(Viewer *viewer) {
    Recipe *recipe = &viewer->loader.recipe;
    recipe->edit_count -= recipe->edit_count > 0;
    reloadScene(viewer);
}

void saveEdits(Viewer *viewer) {
    Recipe *recipe = &viewer->loader.recipe;
    const char *changes[EDIT_LIMIT];
    for (size_t i = 0; i < recipe->edit_count; i++)
        changes[i] = recipe->edits[i];
    PrError error;
    if (!recipe->edit_count) {
        NOTIFY(viewer, "There are no changes to save.");
    } else if (prCompSave(&viewer->loader.source.comp, changes, recipe->edit_count, &error) != PR_OK) {
        NOTIFY(viewer, "%s", error.message);
    } else {
        NOTIFY(viewer, "Saved %s", viewer->name);
        recipe->edit_count = 0;
        reloadScene(viewer);
    }
}

void askToClose(Viewer *viewer) {
    viewer->closing = !viewer->loader.recipe.edit_count || viewer->warned_of_edits;
    viewer->warned_of_edits = true;
    NOTIFY(viewer, "There are unsaved changes. Ctrl+S saves them; closing again drops them.");
}
