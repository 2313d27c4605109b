/* Takes one frame of a render from its files to its files. */
#pragma once

#include "render/pr_render_state.h"

/* Renders the frame of that index on a flight, and fills in its account. */
PrStatus prRenderFrame(PrRender *render, size_t index, uint32_t flight, PrFrameAccount *account,
                       PrError *error);
