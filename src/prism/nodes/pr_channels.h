/* Choices that several colour nodes offer: which channels to change, and how to weigh luminance. */
#pragma once

#include "core/pr_param.h"

extern const char *const pr_channel_names[], *const pr_channel_sets[], *const pr_luminance_names[];

/* Whether a choice of pr_channel_sets holds the channel. */
bool prChannelSetHas(int set, int channel);

/* The weights of R, G and B for a choice of pr_luminance_names. They add up to 1. */
const double *prLuminanceWeights(int choice);

/* clang-format off */
#define PR_LUMINANCE_PARAM(Settings) \
    {PR_FIELD(Settings, luminance), PR_PARAM_CHOICE, "rec709", \
     "The primaries whose weights give luminance.", .choices = pr_luminance_names}
/* clang-format on */
