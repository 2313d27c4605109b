/* Shot lists: one comp, checked or rendered for each row of a CSV or JSON file. docs/shot-lists.md gives the
 * format. One call may run on a list at a time. */
#ifndef PRISM_PR_SHOTS_H
#define PRISM_PR_SHOTS_H

#include <prism/pr_comp.h>
#include <prism/pr_render.h>

PR_BEGIN_DECLS

/* The library makes this and the list, so later versions may add to their ends. */
typedef struct PrShot {
    const char *name;         /* its cell in the column `shot`, or else its first */
    int line;                 /* where its row starts in the file; 0 if the caller gave the cells */
    const char *label;        /* for messages: "shot sh010 (line 2)" */
    const char *const *cells; /* "COLUMN=TEXT" */
    size_t cell_count;

    const char *status;   /* "not_started", "rendering", "written", "skipped", "failed" or "canceled" */
    PrError outcome;      /* of the last that was done with it: loading, checking or rendering */
    const PrCheck *check; /* NULL until it is checked, and if its comp did not load */
    const char *const *errors, *const *warnings; /* all that loading and checking found */
    size_t error_count, warning_count;
} PrShot;

typedef struct PrShotList {
    const PrShot *const *shots;
    size_t count; /* at least 1 */
} PrShotList;

/* In all of these, a bad shot fails only its own `outcome`. The call fails for what concerns the whole list,
 * such as an unknown column, or a mistake that all the shots share. */

/* Reads the list at `path`, where "-" is standard input, and loads `comp` for each row; `comp->errors` is not
 * used. If there are `cells`, they are the one row and the file is not read. */
PR_API PrStatus prShotListLoad(const PrCompDesc *comp, const char *path, const char *const *cells,
                               size_t cell_count, PrShotList **list, PrError *error);
PR_API void prShotListDestroy(PrShotList *list);

/* Checks each shot as prRenderCheck does. Fails with PR_ERROR_INVALID_DESCRIPTION if two shots write the same
 * file, or if one writes a file that any of them reads. */
PR_API PrStatus prShotListCheck(PrShotList *list, const PrRenderDesc *desc, PrError *error);

/* Checks the list, and then renders shot after shot. The report and the trace of `desc` cover them all.
 * `changed`, which may be NULL, is called with the `user` of `desc` whenever a shot's status changes. */
PR_API PrStatus prShotListRender(PrRenderer *renderer, PrShotList *list, const PrRenderDesc *desc,
                                 void (*changed)(void *user, const PrShot *shot), PrError *error);

PR_END_DECLS

#endif
