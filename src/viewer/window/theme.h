/* The editor's look: its colours, fonts and spacing, at the display's scale. */
#pragma once

#include <prism/pr_base.h>

#include "box.h"

constexpr ImU32 rgb(uint32_t hex, uint32_t alpha = 255) {
    return IM_COL32(hex >> 16, hex >> 8 & 255, hex & 255, alpha);
}

constexpr ImU32 faded(ImU32 color, uint32_t alpha) {
    return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

/* The greys are all but neutral, so that they do not tint the eye against the picture. */
namespace color {
constexpr ImU32 gap = rgb(0x101011), surround = rgb(0x161618), well = rgb(0x1b1b1d), panel = rgb(0x252528),
                raised = rgb(0x2e2e32), field = rgb(0x38383d), hover = rgb(0x47474e), text = rgb(0xdedee1),
                dim = rgb(0x909098), accent = rgb(0xf2a541), side_b = rgb(0x62b6f0), error = rgb(0xe5534b),
                banner = rgb(0x8c2a2a, 240), good = rgb(0x5fae6b), keyed = rgb(0x2f6ea5),
                animated = rgb(0x294560), linked = rgb(0x4d3d6b);
constexpr ImU32 channels[] = {rgb(0xf07c72), rgb(0x82d18a), rgb(0x7ab0f5), text};
} // namespace color

/* Sets Dear ImGui's style, and builds its fonts afresh. Call it between frames. */
PrStatus applyTheme(float scale, PrError *error);

/* A length in points, as whole pixels. */
float pt(float points);
float displayScale();

ImFont *boldFont();
ImFont *smallFont();
