/* ISA-L's quick deflate, made to give the same bytes every time. */
#pragma once

#include <isa-l/igzip_lib.h>
#include <stddef.h>

/* Working memory. It needs no initializing, and serves one call after another. */
typedef struct PrDeflater {
    struct isal_zstream stream;
    _Alignas(16) uint8_t tables[ISAL_DEF_LVL2_DEFAULT];
} PrDeflater;

typedef enum PrDeflateKind {
    PR_DEFLATE_ZLIB_STREAM, /* complete, at ISA-L's level 1 */
    PR_DEFLATE_PIECE,       /* bare blocks at level 2, which end on a byte so that more can follow */
} PrDeflateKind;

/* Returns how many bytes it has put at `to`, or 0 if `room` is too little. */
size_t prDeflate(PrDeflater *deflater, PrDeflateKind kind, const uint8_t *bytes, size_t size, uint8_t *to,
                 size_t room);
