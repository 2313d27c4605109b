/* Choices that several nodes offer: which channels to change, how to weigh luminance, what a key gives. */
#pragma once

#include "graph/pr_param.h"

extern const char *const pr_channel_names[], *const pr_channel_sets[], *const pr_luminance_names[];
extern const char *const pr_key_outputs[]; /* in the order of PR_KEY_ */

/* Whether a choice of pr_channel_sets holds the channel. */
bool prChannelSetHas(int set, int channel);

/* The weights of R, G and B for a choice of pr_luminance_names. They add up to 1. */
const double *prLuminanceWeights(int choice);

/* clang-format off */
#define PR_LUMINANCE_PARAM(Settings) \
    {PR_FIELD(Settings, luminance), PR_PARAM_CHOICE, "rec709", \
     "The primaries whose weights give luminance.", .choices = pr_luminance_names}

#define PR_KEY_OUTPUT_PARAM(Settings) \
    {PR_FIELD(Settings, output), PR_PARAM_CHOICE, "premultiplied", \
     "The cut-out picture; the input with the matte as its alpha; or the matte in every channel.", \
     .choices = pr_key_outputs}
/* clang-format on */
