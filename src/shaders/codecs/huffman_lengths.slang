// Chooses the lengths of a complete prefix code, without sorting its symbols.
//
// Symbols that occur about equally often share a bucket, and a length. Each bucket starts with Shannon's length,
// rounded up, which leaves some of the code space unused. Then buckets are shortened by a bit for as long as they
// fit, first those that gain the most for the space they take. What is left goes to a few of the longest codes.
#pragma once

static const uint LONGEST = 24; // a chunk has at most 2^23 values
static const uint BUCKETS_PER_OCTAVE = 16, BUCKETS = LONGEST * BUCKETS_PER_OCTAVE;

groupshared uint bucket_sizes[BUCKETS], bucket_lengths[BUCKETS];
groupshared uint first_codes[LONGEST + 1];
groupshared uint longest, shortened; // so many symbols of the longest length, the first ones, get a bit less

// A float's exponent and the top of its mantissa are a logarithm.
uint bucketOf(uint count) { return (asuint(float(count)) >> 19) - 127 * BUCKETS_PER_OCTAVE; }

// In units of the space that a code of the longest allowed length takes.
uint spaceOf(uint length, uint count) { return count << (LONGEST - length); }

// Gives the space that is left.
uint shortenBuckets(uint space, uint top) {
    for (uint before = 0; before != space;) {
        before = space;
        for (uint phase = 0; phase < BUCKETS_PER_OCTAVE; phase++)
            for (int bucket = int(top) - int(phase); bucket >= 0; bucket -= BUCKETS_PER_OCTAVE) {
                uint length = bucket_lengths[bucket], needed = spaceOf(length, bucket_sizes[bucket]);
                if (needed != 0 && needed <= space && length > 1) {
                    space -= needed;
                    bucket_lengths[bucket] = length - 1;
                }
            }
    }
    return space;
}

// One thread does this, once `bucket_sizes` counts at least two symbols. `total` is the sum of their counts.
void chooseLengths(uint total) {
    uint top = bucketOf(total), space = spaceOf(0, 1);
    for (uint bucket = 0; bucket <= top; bucket++) {
        bucket_lengths[bucket] = (top - bucket) / BUCKETS_PER_OCTAVE + 1;
        space -= spaceOf(bucket_lengths[bucket], bucket_sizes[bucket]);
    }
    space = shortenBuckets(space, top);

    // `first_codes` counts the codes of each length at first. Longer codes get the smaller numbers.
    for (uint length = 0; length <= LONGEST; length++)
        first_codes[length] = 0;
    longest = 0;
    for (uint bucket = 0; bucket <= top; bucket++) {
        first_codes[bucket_lengths[bucket]] += bucket_sizes[bucket];
        longest = max(longest, bucket_sizes[bucket] != 0 ? bucket_lengths[bucket] : 0);
    }
    shortened = space / spaceOf(longest, 1);
    first_codes[longest] -= shortened;
    first_codes[longest - 1] += shortened;
    for (uint length = longest, code = 0; length > 0; length--) {
        uint count = first_codes[length];
        first_codes[length] = code;
        code = (code + count) / 2;
    }
}
