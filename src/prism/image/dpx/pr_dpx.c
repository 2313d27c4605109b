/* The places of the texts in a DPX header, which reading and writing share. */
#include "image/dpx/pr_dpx.h"

/* Each row is an offset, a size and a name. */
const struct PrDpxText pr_dpx_texts[] = {
    {PR_DPX_VERSION, 8},
    {36, 124}, /* the file's name and time */
    {PR_DPX_CREATOR, 100},
    {260, 200, "project"},
    {460, 200, "owner"},
    {1432, 100, "sourceFile"},
    {1532, 24}, /* when the source was made */
    {PR_DPX_DEVICE, 32, "cameraModel"},
    {1588, 32, "cameraSerialNumber"},
    {PR_DPX_GENERIC_SIZE, 48}, /* key code and film format */
    {1732, 32},                /* the frame's identification */
    {1764, 100, "slate"},
    {0},
};
