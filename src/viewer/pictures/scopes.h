/* Plots of a picture's display-encoded values: a waveform, a vectorscope and a histogram. */
#pragma once

#include <prism/pr_image.h>

PR_BEGIN_DECLS

typedef enum Scope { SCOPE_NONE, SCOPE_WAVEFORM, SCOPE_VECTORSCOPE, SCOPE_HISTOGRAM } Scope;

enum { SCOPE_SIZE = 256 };

/* Rec. 709's Cb and Cr of codes from 0 to 1. Each is from -0.5 to 0.5. */
void scopeChroma(float r, float g, float b, float *cb, float *cr);

/* `codes` are of 8 bits. `plot` starts at zero, and gets SCOPE_SIZE rows of as many RGBA pixels. */
void scopePlot(Scope scope, const PrPixels *codes, float (*plot)[SCOPE_SIZE][4]);

PR_END_DECLS
