/* Checks each shot of a list, and guards their files against one another. */
#pragma once

#include "render/pr_shot_list.h"

/* prShotListCheck. `records` is a copy of the caller's description, which loses its report or its trace if
 * that would replace a file of the run. */
PrStatus prShotsCheck(PrShots *shots, PrRenderDesc *records, PrError *error);
