/* ICC profiles, through Little CMS. Colours are taken by the relative colorimetric intent, so the white of a
 * display or of paper becomes 1, and nothing is clipped to a gamut. */
#pragma once

#include "allocators/pr_arena.h"
#include "base/pr_file.h"
#include "color/pr_color_space.h"
#include "color/pr_cube.h"

/* The tag of an RGB or grey picture with this profile. One that is only primaries and a curve which Prism has
 * a formula for gives PR_COLOR_TAGGED. Any other that Little CMS reads gives PR_COLOR_PROFILE, and is copied
 * into `arena`. False when memory runs out. */
bool prProfileTag(const void *profile, size_t size, PrArena *arena, PrColorTag *tag);

/* The same for primaries and a table of `count` entries from code to light for each of R, G and B. */
bool prProfileTagOfCurves(const PrPrimaries *primaries, const uint16_t *const curves[3], size_t count,
                          PrArena *arena, PrColorTag *tag);

/* For PR_COLOR_PROFILE: tables that take its codes to lin_rec709. */
PrStatus prProfileTables(const PrColorTag *tag, PrCube *cube, PrError *error);

/* Whether a profile can state the tag. */
bool prProfileCanState(const PrColorTag *tag);

/* The profile for a file with this tag. It is empty for sRGB, which needs none, and where none can state the
 * tag. */
PrStatus prProfileMake(const PrColorTag *tag, bool gray, PrBytes *profile, PrError *error);

/* Turns colours that are not RGB at all into sRGB codes, which go outside 0 to 1 for what lies outside that
 * gamut. It lives in an arena, and threads may share it. */
typedef struct PrToSrgb PrToSrgb;

/* From cyan, magenta, yellow and black, each 0 to 1. NULL unless the profile is a sound one for CMYK. */
const PrToSrgb *prInksToSrgb(const void *profile, size_t size, PrArena *arena);

/* From L* of 0 to 100, a* and b*. NULL when memory runs out. */
const PrToSrgb *prLabToSrgb(PrArena *arena);

/* Changes pixels of four floats in place. The fourth is not defined afterwards. */
void prToSrgbApply(const PrToSrgb *conversion, float (*pixels)[4], size_t count);
