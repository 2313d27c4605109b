/* A workgroup deflates one ZIP chunk, whose predictor has been applied. It parses one tile after another into
 * tokens, and writes a block with codes of its own whenever enough are waiting.
 *
 * The includer declares the buffers `predicted`, `packed` and `scratch`. */
#pragma once

/* In one round of writing, each thread has four tokens, each of two pieces and at most 48 bits. */
#define ROUND_TOKENS 4
#define ROUND_BITS (ROUND_TOKENS * 48)
#define SLOTS (2048 + 1024 + 512)

#include "deflate_matches.h"

/* The even bytes and the odd ones of a chunk are very different, so each gets its own blocks, unless there
 * are too few tokens to pay for another header. */
#define FEWEST_TOKENS 384

/* The end of the block follows the last token. */
FUNCTION void offerTokens(uint t, uint first) {
    UNROLLED
    for (uint i = 0; i < ROUND_TOKENS; i++) {
        uint index = first + t * ROUND_TOKENS + i;
        uint token = index < token_count ? scratch[tokens_at + index] : END_OF_BLOCK;
        setCodedPiece(t, 2 * i, index <= token_count ? counts[min(token, (uint)END_OF_BLOCK)] : 0, 0, 0);
        setPiece(t, 2 * i + 1, 0, 0);
        if (token > END_OF_BLOCK) {
            uint length = token >> 16, distance = distanceOfToken(token), symbol = lengthSymbol(length);
            setCodedPiece(t, 2 * i, counts[END_OF_BLOCK + 1 + symbol], length - 3, lengthExtraBits(symbol));
            symbol = distanceSymbol(distance);
            setCodedPiece(t, 2 * i + 1, counts[FIRST_DISTANCE + symbol], distance - 1,
                          distanceExtraBits(symbol));
        }
    }
    offerPieces(t);
}

FUNCTION void writeBlock(bool last) {
    startBlock(token_count, last);
    for (uint first = 0; first <= token_count; first += THREADS * ROUND_TOKENS) {
        TOGETHER(offerTokens(t, first));
        writePieces();
    }
    TOGETHER(clearCounts(t));
    token_count = 0;
}

/* Gives the packed size of a chunk, whose tokens go into `scratch` from word `scratch_at` on. `channel` and
 * `line` are the bytes that those take of the chunk's even bytes. */
FUNCTION uint deflateChunk(PrChunk given, uint scratch_at, uint channel, uint line) {
    chunk = given;
    tokens_at = scratch_at;
    token_count = 0;
    divideChunk();
    startStream();
    TOGETHER(clearSlots(t); if (t == 0) next_entry = 0);
    for (tile_at = 0; tile_at < lead + chunk.raw_size; tile_at += TILE) {
        parseTile(channel, line);
        bool last = tile_at + TILE >= lead + chunk.raw_size;
        bool ends_evens = tile_at + TILE == halfway && token_count >= FEWEST_TOKENS;
        if (last || ends_evens || token_count + TILE > PR_DEFLATE_TOKENS)
            writeBlock(last);
    }
    return finishStream();
}
