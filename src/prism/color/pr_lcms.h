/* What the two halves of the adapter for Little CMS share. Each function gives NULL if it fails. */
#pragma once

#include <lcms2.h>

#include "color/pr_profile.h"

/* For a linear, sRGB or power curve. */
cmsToneCurve *prLcmsCurve(const PrColorSpace *space);

cmsHPROFILE prLcmsRgbProfile(const PrPrimaries *primaries, cmsToneCurve *const curves[3]);
cmsHPROFILE prLcmsProfileOfSpace(const PrColorSpace *space, bool gray);

/* These two accept NULL, and both close the profile. */
PrStatus prLcmsSave(cmsHPROFILE profile, PrBytes *bytes, PrError *error);
void prLcmsClose(cmsHPROFILE profile);
