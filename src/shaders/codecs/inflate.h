/* A workgroup inflates one ZIP chunk, checks its Adler-32 and undoes its predictor.
 *
 * A Huffman decoder that starts at a wrong bit soon falls into step with the right one. So each thread
 * decodes one stretch of a window of the stream, from a guessed bit. It decodes it again from where its
 * neighbour really ended, until no start moves. A prefix sum then tells it where its tokens go.
 *
 * The includer declares the buffers `packed`, `raw` and `scratch`. */
#pragma once

#include "inflate_tiles.h"

#define STRETCH_BITS (32 * STRETCH_WORDS)

/* How a stretch ended is noted above the bit at which it did. */
#define AT_BLOCK_END 0x40000000u
#define AT_NONSENSE 0x80000000u
#define STOPPED (AT_BLOCK_END | AT_NONSENSE)

/* Some streams never fall into step, and then each try settles only one more thread. The host is faster at
 * those, so a chunk has a budget of tries. It also keeps any file from tripping a driver's watchdog. */
#define LEAST_TRIES 2048u
#define MOST_TRIES 16384u
#define BYTES_PER_TRY 256
#define TRIES_PER_HEADER 8

PR_STRUCT(Stretch) {
    uint start, size; /* a bit of the stage, and the bytes that its tokens give */
    bool moved;
};

PER_THREAD(Stretch, own_stretch);
SHARED uint stretch_ends[THREADS];
SHARED uint
    first_open; /* twice the first thread that has moved or stopped, plus one if it has only stopped */
SHARED uint last_taken; /* the last thread whose tokens fit into the ring */

/* Bits count from the word that the chunk starts in. */
static uint next_bit, end_bit, tries;

FUNCTION void stageWords(uint t, uint count) {
    UNROLLED
    for (uint i = 0; i <= STRETCH_WORDS; i++) {
        uint index = i * THREADS + t, word = next_bit / 32 + index;
        if (index < count)
            stage[index] = word * 32 < end_bit ? packed[chunk.packed_at / 4 + word] : 0;
    }
}

/* Decodes the tokens that start in a thread's stretch. With `writes`, they go into the ring from `place` on.
 */
FUNCTION uint decodeStretch(uint t, bool writes, uint place) {
    uint at = OWN(own_stretch).start, stream_end = end_bit - next_bit / 32 * 32, size = 0, entry = 0,
         length = 0;
    uint limit = min(next_bit % 32 + (t + 1) * STRETCH_BITS, stream_end);
    bool going = at < limit;
    while (going) {
        bool is_distance = (entry & IS_LENGTH) != 0;
        uint bits = stagedBits(at);
        entry = lookUp(is_distance ? DISTANCES : LETTERS, bits);
        uint value = valueOfEntry(entry, bits);
        bool is_literal = !is_distance && (entry & (IS_LENGTH | IS_BLOCK_END | IS_NONSENSE)) == 0;
        if (writes && (is_literal || is_distance))
            putToken(place + size, is_distance ? length : 0, value);
        size += is_distance ? length : is_literal ? 1 : 0;
        length = value;
        at += bitsOfEntry(entry);
        going = (entry & (IS_BLOCK_END | IS_NONSENSE)) == 0 && (at < limit || (entry & IS_LENGTH) != 0);
    }
    OWN(own_stretch).size = size;
    bool nonsense = at >= stream_end || (entry & IS_NONSENSE) != 0;
    return at | (nonsense ? AT_NONSENSE : (entry & IS_BLOCK_END) != 0 ? AT_BLOCK_END : 0);
}

FUNCTION void guessStart(uint t) {
    stageWords(t, WINDOW_WORDS);
    OWN(own_stretch).start = next_bit % 32 + t * STRETCH_BITS;
    OWN(own_stretch).moved = true;
}

FUNCTION void measureStretch(uint t) {
    if (OWN(own_stretch).moved)
        stretch_ends[t] = decodeStretch(t, false, 0);
    if (t == 0) {
        first_open = 2 * THREADS - 1;
        last_taken = 0;
    }
}

/* A neighbour that stopped may itself have started at a wrong bit, so the threads after it keep their guess.
 */
FUNCTION void followNeighbour(uint t) {
    uint start = t > 0 ? stretch_ends[t - 1] : STOPPED;
    bool moved = (start & STOPPED) == 0 && start != OWN(own_stretch).start;
    OWN(own_stretch).moved = moved;
    if (moved)
        OWN(own_stretch).start = start;
    if (moved || (stretch_ends[t] & STOPPED) != 0)
        InterlockedMin(first_open, 2 * t + (moved ? 0 : 1));
}

/* The first stretch always fits: it gives less than 40,000 bytes, and less than a tile is waiting. */
FUNCTION void findLastTaken(uint t, uint last) {
    uint end = decoded + sumBefore(t) + OWN(own_stretch).size;
    if (t <= last && end <= written + PR_INFLATE_RING)
        InterlockedMax(last_taken, t);
}

FUNCTION void writeStretch(uint t, uint last) {
    if (t <= last)
        decodeStretch(t, true, decoded + sumBefore(t));
}

/* Decodes up to a window of a block. Gives how its last stretch stopped, or 0 if the block goes on. */
FUNCTION uint decodeWindow(uint most_tries) {
    TOGETHER(guessStart(t));
    uint open = 0;
    for (; open % 2 == 0 && tries <= most_tries; tries++) {
        TOGETHER(measureStretch(t));
        TOGETHER(followNeighbour(t));
        open = agreed(first_open);
    }
    if (open % 2 == 0)
        return AT_NONSENSE;
    uint last = open / 2;
    TOGETHER(offer(t, t <= last ? OWN(own_stretch).size : 0));
    uint size = addUp();
    if (decoded + size > written + PR_INFLATE_RING) {
        TOGETHER(findLastTaken(t, last));
        last = last_taken;
        size = sumBefore(min(last + 1, THREADS - 1u));
    }
    uint end = stretch_ends[last];
    if ((end & AT_NONSENSE) != 0 || size > chunk.raw_size - decoded)
        return AT_NONSENSE;
    TOGETHER_IN_BUFFERS(writeStretch(t, last));
    decoded += size;
    next_bit = next_bit / 32 * 32 + (end & ~STOPPED);
    return end & STOPPED;
}

FUNCTION uint streamByte(uint bit) {
    return chunk.packed_at / 4 * 4 + bit / 8;
}

FUNCTION void copyStored(uint t, uint count) {
    for (uint i = t; i < count; i += THREADS)
        scratch[tokenPlace(decoded + i)] = byteAt(packed, streamByte(next_bit) + i);
}

/* Reads the header of a stored block, and gives its size, or more than any chunk has if it is damaged. */
FUNCTION uint readStoredSize(void) {
    next_bit = (next_bit + 3 + 7) / 8 * 8 + 32;
    uint sizes = next_bit <= end_bit ? wordAt(packed, streamByte(next_bit) - 4) : 0, size = sizes & 0xffff;
    return size == ~sizes >> 16 && next_bit + 8 * size <= end_bit ? size : ~0u;
}

/* Gives whether the block was sound. */
FUNCTION bool inflateBlock(uint head, uint most_tries) {
    bool stored = (head >> 1 & 3) == 0;
    uint left = 0, stop = 0;
    if (stored)
        left = readStoredSize();
    else
        next_bit += readCodes(next_bit % 32, head);
    if (left > chunk.raw_size - decoded || next_bit >= end_bit || agreed(refused) != 0)
        return false;
    while (stop == 0) {
        if (stored) {
            uint count = min(left, PR_INFLATE_RING / 2u);
            TOGETHER_IN_BUFFERS(copyStored(t, count));
            decoded += count;
            next_bit += 8 * count;
            left -= count;
            stop = left == 0 ? AT_BLOCK_END : 0;
        } else {
            stop = decodeWindow(most_tries);
        }
        writeTiles();
    }
    return stop == AT_BLOCK_END;
}

FUNCTION void startInflating(uint t) {
    startAdler(t);
    clearLengthSets(t);
    if (t < SYMBOLS)
        lengths[t] = 0;
    if (t == 0)
        refused = 0;
}

FUNCTION bool hasZlibHeader(void) {
    uint method = byteAt(packed, chunk.packed_at), flags = byteAt(packed, chunk.packed_at + 1);
    bool needs_dictionary = (flags & 0x20) != 0;
    return method % 16 == 8 && method / 16 <= 7 && (method * 256 + flags) % 31 == 0 && !needs_dictionary;
}

/* Gives the verdict on a compressed chunk, whose scratch is that of number `index`. */
FUNCTION uint inflateChunk(PrChunk given, uint ring, uint index) {
    chunk = given;
    ring_size = ring;
    scratch_at = index * PR_INFLATE_SCRATCH(ring);
    decoded = written = tries = 0;
    last_byte = 128;
    next_bit = 8 * (chunk.packed_at % 4 + 2);
    end_bit = 8 * (chunk.packed_at % 4 + chunk.packed_size);
    TOGETHER(startInflating(t));
    uint most_tries = min(LEAST_TRIES + chunk.packed_size / BYTES_PER_TRY, MOST_TRIES), head = 0;
    bool sound = hasZlibHeader();
    while (sound && head % 2 == 0) {
        TOGETHER(stageWords(t, THREADS));
        head = agreed(stagedBits(next_bit % 32));
        tries += TRIES_PER_HEADER;
        sound = (head >> 1 & 3) != 3 && tries <= most_tries && inflateBlock(head, most_tries);
    }
    if (!sound || decoded != chunk.raw_size || (next_bit + 7) / 8 * 8 + 32 != end_bit || refused != 0)
        return PR_CHUNK_REFUSED;
    uint checksum = finishAdler(chunk.raw_size);
    return checksum == wordAt(packed, streamByte(end_bit) - 4) ? PR_CHUNK_SOUND : PR_CHUNK_REFUSED;
}
