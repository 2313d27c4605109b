/* The colour spaces that a KTX file's data format descriptor can name. */
#include "image/ktx/pr_ktx.h"

static const struct {
    uint8_t code;
    const PrPrimaries *primaries;
} known_primaries[] = {
    {1, &pr_primaries_rec709},
    {4, &pr_primaries_rec2020},
    {6, &pr_primaries_ap0},
    {7, &pr_primaries_ap1},
    {10, &pr_primaries_p3},
    {11, &(PrPrimaries){{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, {0.3127, 0.3290}}}, /* Adobe RGB */
    {PR_KTX_UNSPECIFIED, &pr_primaries_rec709},
};

static const struct {
    uint8_t code;
    PrColorSpace curve;
} known_transfers[] = {
    {PR_KTX_TRANSFER_LINEAR, {.transfer = PR_TRANSFER_LINEAR}},
    {PR_KTX_TRANSFER_SRGB, {.transfer = PR_TRANSFER_SRGB}},
    {7, {.transfer = PR_TRANSFER_POWER, .gamma = 2.4}},
    {3, {.transfer = PR_TRANSFER_POWER, .gamma = 2.4}}, /* BT.709's camera curve, made for such a display */
    {12, {.transfer = PR_TRANSFER_POWER, .gamma = 2.6}},
    {17, {.transfer = PR_TRANSFER_ACESCCT}},
    {18, {.transfer = PR_TRANSFER_POWER, .gamma = 563.0 / 256}},
};

PrColorTag prKtxColorTag(uint8_t primaries, uint8_t transfer) {
    if (transfer == PR_KTX_UNSPECIFIED)
        return (PrColorTag){0};
    for (size_t p = 0; p < PR_COUNT(known_primaries); p++)
        for (size_t t = 0; t < PR_COUNT(known_transfers); t++)
            if (known_primaries[p].code == primaries && known_transfers[t].code == transfer) {
                PrColorTag tag = {PR_COLOR_TAGGED, known_transfers[t].curve};
                tag.space.primaries = *known_primaries[p].primaries;
                return tag;
            }
    return (PrColorTag){PR_COLOR_FOREIGN, .foreign = "an unknown curve or primaries"};
}

void prKtxColorCodes(const PrColorTag *tag, uint8_t *primaries, uint8_t *transfer) {
    *primaries = *transfer = PR_KTX_UNSPECIFIED;
    for (size_t i = 0; tag->kind == PR_COLOR_TAGGED && !*primaries && i < PR_COUNT(known_primaries); i++)
        if (prPrimariesEqual(&tag->space.primaries, known_primaries[i].primaries))
            *primaries = known_primaries[i].code;
    for (size_t i = 0; tag->kind == PR_COLOR_TAGGED && !*transfer && i < PR_COUNT(known_transfers); i++)
        if (prTransferEqual(&tag->space, &known_transfers[i].curve))
            *transfer = known_transfers[i].code;
}
