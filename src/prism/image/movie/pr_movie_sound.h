/* The sound of a movie that is being written. */
#pragma once

#include "image/pr_format.h"

enum { PR_SOUND_RATE = 48000 };
#define PR_SOUND_FORMAT "s32le"

/* Fills `track` with bare samples for exactly the movie's frames: its clips, and silence between them. It
 * gets as many channels as the clip with the most. */
PrStatus prMovieWriteSound(const PrWriteDesc *desc, const PrOutputFile *track, int *channels, PrError *error);
