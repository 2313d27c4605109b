/* The inside of a shot list: a graph for each row, and what has been found out about it. */
#pragma once

#include <prism/pr_shots.h>

#include "comp/pr_rows.h"

typedef PR_ARRAY(const char *) PrMessages;

typedef struct PrListedShot {
    PrShot shown;
    PrGraph *graph; /* NULL if the comp did not load for this row */
    PrCheck *check;
    PrMessages errors, warnings;
    PrArena *arena; /* the list's */
} PrListedShot;

typedef struct PrShots {
    PrShotList shown; /* first, so that a pointer to it is one to the whole */
    PrListedShot *items;
    size_t count;
    const char *list_path, *comp_path; /* the second may be NULL */
    PrValueStore store;
} PrShots;

/* A log that adds to the shot's errors and warnings. */
PrLog prShotLog(PrListedShot *shot);

/* Fails if there are several shots, and all are wrong with the same message. The mistake is then in the comp
 * or on the command line, and is told once. */
PrStatus prShotsRefuseSharedMistake(const PrShots *shots, PrError *error);
