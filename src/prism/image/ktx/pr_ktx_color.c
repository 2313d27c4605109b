/* The colour spaces that a KTX file's data format descriptor can name. */
#include "image/ktx/pr_ktx.h"

#include <string.h>

/* Most have a code point in ITU-T H.273. Of several codes for one thing, the first is written. */
static const struct {
    uint8_t code, cicp;
    const PrPrimaries *other;
} known_primaries[] = {
    {1, 1},  /* BT.709 */
    {2, 5},  /* BT.601 of 625 lines */
    {3, 6},  /* and of 525 */
    {4, 9},  /* BT.2020 */
    {5, 10}, /* XYZ */
    {6, .other = &pr_primaries_ap0},
    {7, .other = &pr_primaries_ap1},
    {8, 4},   /* NTSC of 1953 */
    {10, 12}, /* Display P3 */
    {11, .other = &pr_space_adobe_rgb.primaries},
    {PR_KTX_UNSPECIFIED, 1},
};

static const struct {
    uint8_t code;
    PrColorSpace curve;
} known_transfers[] = {
    {PR_KTX_TRANSFER_LINEAR, {.transfer = PR_TRANSFER_LINEAR}},
    {PR_KTX_TRANSFER_SRGB, {.transfer = PR_TRANSFER_SRGB}},
    {7, {.transfer = PR_TRANSFER_POWER, .gamma = 2.4}},
    {3, {.transfer = PR_TRANSFER_POWER, .gamma = 2.4}},  /* BT.709's camera curve, made for such a display */
    {15, {.transfer = PR_TRANSFER_POWER, .gamma = 2.4}}, /* SMPTE 240M's, likewise */
    {4, {.transfer = PR_TRANSFER_POWER, .gamma = 2.2}},
    {9, {.transfer = PR_TRANSFER_HLG}},
    {8, {.transfer = PR_TRANSFER_HLG}},
    {10, {.transfer = PR_TRANSFER_PQ}},
    {11, {.transfer = PR_TRANSFER_PQ}},
    {12, {.transfer = PR_TRANSFER_POWER, .gamma = 2.6}},
    {14, {.transfer = PR_TRANSFER_POWER, .gamma = 2.8}},
    {17, {.transfer = PR_TRANSFER_ACESCCT}},
    {18, {.transfer = PR_TRANSFER_POWER, .gamma = 563.0 / 256}},
};

static PrPrimaries primariesAt(size_t index) {
    if (known_primaries[index].other)
        return *known_primaries[index].other;
    return prColorTagFromCicp(known_primaries[index].cicp, PR_CICP_UNSPECIFIED).space.primaries;
}

PrColorTag prKtxColorTag(uint8_t primaries, uint8_t transfer) {
    if (transfer == PR_KTX_UNSPECIFIED)
        return (PrColorTag){0};
    for (size_t p = 0; p < PR_COUNT(known_primaries); p++)
        for (size_t t = 0; t < PR_COUNT(known_transfers); t++)
            if (known_primaries[p].code == primaries && known_transfers[t].code == transfer) {
                PrColorTag tag = {PR_COLOR_TAGGED, known_transfers[t].curve};
                tag.space.primaries = primariesAt(p);
                return tag;
            }
    return (PrColorTag){PR_COLOR_FOREIGN, .foreign = "an unknown curve or primaries"};
}

bool prKtxColorCodes(const PrColorTag *tag, uint8_t *primaries, uint8_t *transfer) {
    bool data = tag->interop_id && strcmp(tag->interop_id, "data") == 0;
    *primaries = PR_KTX_UNSPECIFIED;
    *transfer = data ? PR_KTX_TRANSFER_LINEAR : PR_KTX_UNSPECIFIED;
    for (size_t i = 0; tag->kind == PR_COLOR_TAGGED && !*primaries && i < PR_COUNT(known_primaries); i++) {
        PrPrimaries known = primariesAt(i);
        if (prPrimariesEqual(&tag->space.primaries, &known))
            *primaries = known_primaries[i].code;
    }
    for (size_t i = 0; tag->kind == PR_COLOR_TAGGED && !*transfer && i < PR_COUNT(known_transfers); i++)
        if (prTransferEqual(&tag->space, &known_transfers[i].curve))
            *transfer = known_transfers[i].code;
    return *primaries && *transfer;
}

bool prKtxStatesColor(const PrImageSpec *spec) {
    return prKtxColorCodes(&spec->color, &(uint8_t){0}, &(uint8_t){0});
}

/* The standard has data say that it is linear and has no primaries. Many tools do not, so the format counts
 * too: one that lacks a channel for blue, or has a sign or whole numbers, is not made for colour. */
bool prKtxHoldsData(const PrKtx *ktx) {
    const PrKtxTexels *texels = &ktx->texels;
    bool lacks_blue = strcmp(texels->swizzle, "rgba") == 0 && texels->bits[0] && !texels->bits[2];
    bool says_so = ktx->version == 2 && ktx->transfer == PR_KTX_TRANSFER_LINEAR && !ktx->primaries;
    bool counts =
        texels->number == PR_KTX_SNORM || texels->number == PR_KTX_UINT || texels->number == PR_KTX_SINT;
    return ktx->transfer <= PR_KTX_TRANSFER_LINEAR && (says_so || lacks_blue || counts);
}
