/* A workgroup decodes one of OpenEXR's Huffman streams into 16-bit values.
 *
 * Each thread has one stretch of the stream. A decoder that starts at a wrong bit soon falls into step, so a
 * thread finds its first code by starting a little early. It counts its values, and counts again if its
 * neighbour turns out to end elsewhere. A prefix sum then tells it where to write them.
 *
 * The includer declares the buffers `packed`, `streams` and `values`. The last starts out as zeros. */
#pragma once

#include "group.h"
#include "huffman.h"

#define RUN_UP_BITS 384
#define LEAST_STRETCH_BITS 512

/* A stream that never falls into step settles one thread in each try. The host is faster at those. */
#define LEAST_TRIES 16
#define TRIED_BITS (1 << 18) /* that a thread may decode in all its tries, if that allows more of them */

/* The threads of a subgroup read far apart, and all would wait whenever one missed the cache. So they fetch a
 * piece each at the same time. A code and a run's count may reach two words past it. */
#define PIECE_WORDS 6
#define STAGED_WORDS (PIECE_WORDS + 2)

#define QUICK_BITS 13
#define NO_VALUE 0xffffffffu

SHARED uint staged[STAGED_WORDS * THREADS];
SHARED uint
    quick[(1 << QUICK_BITS) / 4]; /* a byte for each start of a code: its length, or the least it can be */
SHARED uint bases[PR_DEVICE_LONGEST_CODE + 1], places[PR_DEVICE_LONGEST_CODE + 1];
SHARED uint handed_on[THREADS]; /* where each stretch ends, and later its last value */
SHARED uint last_move;          /* the number of the last try in which a stretch's start moved */
SHARED uint refused;

PR_STRUCT(Stretch) {
    uint start, count;
    uint last_place; /* among the symbols, of the last code that is no run */
    bool moved;
};

PER_THREAD(Stretch, own_stretch);

/* Values are written in pairs. The first and the last word may be shared with a neighbour. */
PR_STRUCT(Output) {
    uint first, next; /* they count values */
    uint pair, value;
};

PER_THREAD(Output, own_output);

/* Bits count from the word that the codes start in. */
static PrHuffmanStream stream;
static uint first_bit, end_bit, stretch_bits;

FUNCTION void stagePiece(uint t, uint first_word) {
    UNROLLED
    for (uint i = 0; i < STAGED_WORDS; i++)
        staged[i * THREADS + t] = swapBytes(packed[stream.codes_at / 4 + min(first_word + i, end_bit / 32)]);
}

FUNCTION uint stagedBits(uint t, uint at) {
    uint high = staged[at / 32 * THREADS + t], low = staged[(at / 32 + 1) * THREADS + t];
    return high << at % 32 | low >> 1 >> (31 - at % 32);
}

FUNCTION uint searchLength(uint bits, uint length) {
    while (length < PR_DEVICE_LONGEST_CODE && bits < bases[length])
        length++;
    return length;
}

FUNCTION uint lengthOf(uint bits) {
    uint start = bits >> (32 - QUICK_BITS), length = quick[start / 4] >> 8 * (start % 4) & 0xff;
    return length > QUICK_BITS ? searchLength(bits, length) : length;
}

FUNCTION uint symbolAt(uint place) {
    place = min(place, stream.symbol_count - 1);
    return streams[stream.symbols_at + place / 2] >> 16 * (place % 2) & 0xffff;
}

FUNCTION void putValue(uint t) {
    uint at = OWN(own_output).next++, pair = OWN(own_output).pair | OWN(own_output).value << 16 * (at % 2);
    OWN(own_output).pair = at % 2 == 0 ? pair : 0;
    if (at % 2 == 0 || pair == 0)
        return;
    if (at == OWN(own_output).first)
        InterlockedOr(values[stream.values_at + at / 2], pair);
    else
        values[stream.values_at + at / 2] = pair;
}

/* Long runs are nearly always of zeros, which are there already. */
FUNCTION void putRun(uint t, uint count) {
    if (count == 0 || OWN(own_output).next == 0)
        refused = 1;
    uint written = OWN(own_output).value == 0 ? min(count, 1u) : count;
    for (uint i = 0; i < written; i++)
        putValue(t);
    OWN(own_output).next += count - written;
}

/* Decodes the codes that start from bit `at` up to `limit`, and gives the bit after them. */
FUNCTION uint decodeCodes(uint t, uint at, uint limit, bool writes) {
    uint count = 0, last_place = NO_VALUE;
    while (at < limit) {
        uint origin = at / 32 * 32, piece_end = min(limit, origin + 32 * PIECE_WORDS);
        stagePiece(t, origin / 32);
        while (at < piece_end) {
            uint bits = stagedBits(t, at - origin), length = lengthOf(bits);
            at += length;
            if ((bits ^ stream.run_code) >> (32 - stream.run_length) == 0) {
                uint run = stagedBits(t, at - origin) >> 24;
                at += 8;
                count += run;
                if (writes)
                    putRun(t, run);
            } else {
                last_place = places[length] + (bits >> (32 - length));
                count++;
                if (writes) {
                    OWN(own_output).value = symbolAt(last_place);
                    putValue(t);
                }
            }
        }
    }
    OWN(own_stretch).count = count;
    OWN(own_stretch).last_place = last_place;
    return at;
}

FUNCTION uint stretchStart(uint t) {
    return min(first_bit + t * stretch_bits, end_bit);
}

FUNCTION void loadLengths(uint t, uint index) {
    if (t <= PR_DEVICE_LONGEST_CODE) {
        bases[t] = streams[index * PR_HUFFMAN_STREAM_WORDS + PR_HUFFMAN_HEAD_WORDS + 2 * t];
        places[t] = streams[index * PR_HUFFMAN_STREAM_WORDS + PR_HUFFMAN_HEAD_WORDS + 2 * t + 1];
    }
    if (t == 0)
        last_move = refused = 0;
}

/* Lengths grow as codes shrink, so each search goes on from the one before. */
FUNCTION void fillQuickTable(uint t) {
    uint words = (1 << QUICK_BITS) / 4 / THREADS, length = stream.shortest, word = 0;
    for (uint start = 4 * words * (t + 1); start-- > 4 * words * t;) {
        length = searchLength(~(~start << (32 - QUICK_BITS)), length);
        word = word << 8 | length;
        if (start % 4 == 0)
            quick[start / 4] = word;
    }
}

FUNCTION void guessStart(uint t) {
    uint start = stretchStart(t);
    OWN(own_stretch).start =
        t > 0 && start < end_bit ? decodeCodes(t, start - RUN_UP_BITS, start, false) : start;
    OWN(own_stretch).moved = true;
}

FUNCTION void measureStretch(uint t) {
    if (OWN(own_stretch).moved)
        handed_on[t] = decodeCodes(t, OWN(own_stretch).start, stretchStart(t + 1), false);
}

FUNCTION void followNeighbour(uint t, uint tries) {
    OWN(own_stretch).moved = t > 0 && stretchStart(t) < end_bit && handed_on[t - 1] != OWN(own_stretch).start;
    if (OWN(own_stretch).moved) {
        OWN(own_stretch).start = handed_on[t - 1];
        last_move = tries;
    }
}

/* Mesa's software driver ends every loop early once a shader has had 65,535 turns in all. This finds that
 * out. */
FUNCTION bool loopsStillRun(void) {
    uint turns = 0;
    for (uint left = stretch_bits; left > 1; left /= 2)
        turns++;
    return turns == firstbithigh(stretch_bits);
}

/* A stretch's count is limited, so that the sum of all cannot wrap around. */
FUNCTION void offerStretch(uint t) {
    if (stretchStart(t) < end_bit && stretchStart(t + 1) == end_bit && handed_on[t] != end_bit)
        refused = 1;
    if (OWN(own_stretch).count >= 0xffffffffu / THREADS || !loopsStillRun())
        refused = 1;
    offer(t, OWN(own_stretch).count);
    handed_on[t] = OWN(own_stretch).last_place;
}

FUNCTION void writeStretch(uint t) {
    uint before = NO_VALUE; /* a run at the start repeats it */
    for (uint other = OWN(own_stretch).count > 0 ? t : 0; other > 0 && before == NO_VALUE; other--)
        before = handed_on[other - 1];
    OWN(own_output).first = OWN(own_output).next = sumBefore(t);
    OWN(own_output).pair = 0;
    OWN(own_output).value = before == NO_VALUE ? 0 : symbolAt(before);
    decodeCodes(t, OWN(own_stretch).start, stretchStart(t + 1), true);
    if (OWN(own_output).pair != 0)
        InterlockedOr(values[stream.values_at + OWN(own_output).next / 2], OWN(own_output).pair);
    if (!loopsStillRun())
        refused = 1;
}

/* Gives the verdict on the stream of that number. */
FUNCTION uint decodeStream(uint index) {
    uint at = index * PR_HUFFMAN_STREAM_WORDS;
    PrHuffmanStream given = {streams[at],     streams[at + 1], streams[at + 2],
                             streams[at + 3], streams[at + 4], streams[at + 5],
                             streams[at + 6], streams[at + 7], streams[at + 8]};
    stream = given;
    first_bit = stream.codes_at % 4 * 8;
    end_bit = first_bit + stream.bit_count;
    stretch_bits = max((stream.bit_count + THREADS - 1) / THREADS, (uint)LEAST_STRETCH_BITS);
    TOGETHER(loadLengths(t, index));
    TOGETHER(fillQuickTable(t));
    TOGETHER(guessStart(t));
    bool moved = true;
    for (uint tries = 1; moved && tries <= max(TRIED_BITS / stretch_bits, (uint)LEAST_TRIES); tries++) {
        TOGETHER(measureStretch(t));
        TOGETHER(followNeighbour(t, tries));
        moved = last_move == tries;
    }
    TOGETHER(offerStretch(t));
    uint count = addUp();
    if (agreed(refused) != 0 || moved || count != stream.value_count)
        return PR_CHUNK_REFUSED;
    TOGETHER(writeStretch(t));
    return refused != 0 ? PR_CHUNK_REFUSED : PR_CHUNK_SOUND;
}
