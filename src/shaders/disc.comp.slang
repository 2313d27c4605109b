// The convolution of ops/disc.h. Each thread grows the columns of a few neighbouring rows in registers, so that
// two reads make them all taller. Chords then pass between the threads through shared memory.
#include "compute.slang"
#include "ops/disc.h"

static const int THREADS = PR_DISC_GROUP_THREADS, ROWS = PR_DISC_GROUP_ROWS;

// Chords take the two halves in turn. A thread can be one barrier ahead of another but never two, so it cannot
// overwrite what that one still reads.
groupshared float4 weighed[2][ROWS][THREADS];

// Rings have three places and the main loop is unrolled three times, so every index is a constant.
struct Columns {
    float4 above[ROWS], below[ROWS]; // rings of their end pixels, by row of the input
    float4 next_above, next_below;   // read a height early, to hide the wait
    float4 sums[3][ROWS];            // a ring by height
};

float4 inputAt(int2 at) {
    return readSlot<PR_SLOT_HEAD>(clampInto(cornersOf(PARAMS_OF(PrDiscParams, PR_ROW_HEAD).edge_clamp), at));
}

void readAhead(inout Columns columns, int2 top, int height) {
    columns.next_above = inputAt(top - int2(0, height + 1));
    columns.next_below = inputAt(top + int2(0, height + ROWS));
}

// Those of height 0.
Columns columnsAt(int2 top) {
    Columns columns = {};
    [ForceUnroll] for (int row = 0; row < ROWS; row++)
        columns.sums[0][row] = columns.above[row] = columns.below[row] = inputAt(top + int2(0, row));
    readAhead(columns, top, 0);
    return columns;
}

// `phase` is the new height, modulo 3.
[ForceInline] void grow(inout Columns columns, int phase) {
    columns.above[(3 - phase) % 3] = columns.next_above;
    columns.below[(2 + phase) % 3] = columns.next_below;
    [ForceUnroll] for (int row = 0; row < ROWS; row++)
        columns.sums[phase][row] = columns.sums[(phase + 2) % 3][row] +
                                   (columns.above[(row + 3 - phase) % 3] + columns.below[(row + phase) % 3]);
}

float chordValue(int chord, int field) { return tables[tableOf(PR_ROW_HEAD).first + PR_CHORD_SIZE * chord + field]; }

[ForceInline] void shareChord(Columns columns, int phase, int chord, int thread) {
    [ForceUnroll] for (int row = 0; row < ROWS; row++) {
        float4 sum = 0;
        [ForceUnroll] for (int i = 0; i < 3; i++)
            sum += chordValue(chord, PR_CHORD_WEIGHTS + i) * columns.sums[(phase + 3 - i) % 3][row];
        weighed[chord & 1][row][thread] = sum;
    }
}

[numthreads(THREADS, 1, 1)]
void main(uint2 group : SV_GroupID, int thread : SV_GroupIndex) {
    PrDiscParams params = PARAMS_OF(PrDiscParams, PR_ROW_HEAD);
    int width = THREADS - 2 * params.reach_x, chords = tableOf(PR_ROW_HEAD).count / PR_CHORD_SIZE;
    int2 at = outputRect().xy + int2(group) * int2(width, ROWS) + int2(thread, 0);
    int2 top = at - int2(params.reach_x, 0);
    bool gathers = thread < width && at.x < outputRect().z; // the others only supply columns

    Columns columns = columnsAt(top);
    float4 results[ROWS] = {};
    for (int lowest = 0, chord = 0; lowest <= params.reach_y; lowest += 3) {
        [ForceUnroll] for (int phase = 0; phase < 3; phase++) {
            for (; chord < chords && chordValue(chord, PR_CHORD_HEIGHT) == lowest + phase; chord++) {
                int middle = thread + params.reach_x, offset = int(chordValue(chord, PR_CHORD_OFFSET));
                shareChord(columns, phase, chord, thread);
                GroupMemoryBarrierWithGroupSync();
                if (gathers) {
                    [ForceUnroll] for (int row = 0; row < ROWS; row++)
                        results[row] += weighed[chord & 1][row][middle - offset] + weighed[chord & 1][row][middle + offset];
                }
            }
            grow(columns, (phase + 1) % 3);
            readAhead(columns, top, lowest + phase + 1);
        }
    }

    for (; gathers && at.y < min(top.y + ROWS, outputRect().w); at.y++) {
        finish(contains(headWindow(), at) ? results[0] : float4(0), at);
        results = {results[1], results[2], results[2]};
    }
}
