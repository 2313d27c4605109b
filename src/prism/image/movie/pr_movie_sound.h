/* The sound of a movie that is being written. */
#pragma once

#include "image/pr_format.h"

enum { PR_SOUND_RATE = 48000 };
#define PR_SOUND_FORMAT "s32le"

/* Fills `track` with bare samples for exactly the movie's frames: its clips, and silence between them. It has
 * the clips' channels, or is stereo if they differ. It is stereo too if many mono tracks would go into a
 * codec that takes its channels for `speakers`, and would filter one of them as a subwoofer's. */
PrStatus prMovieWriteSound(const PrWriteDesc *desc, bool speakers, const PrOutputFile *track, int *channels,
                           PrError *error);
