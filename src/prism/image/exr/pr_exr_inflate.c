/* A zlib decoder for grainy pixels. The names of things are those of RFC 1950 and RFC 1951.
 *
 * A code cannot be looked up before the length of the one before it is known, so one decoder leaves most of a
 * core idle. Here four scouts decode side by side, three of them from guessed places further on. A Huffman
 * decoder that starts at the wrong bit soon falls into step with the true codes. Once the real decoder stands
 * on a bit that a scout has stood on, it takes over all that the scout found from there. */
#include "image/exr/pr_exr_inflate.h"

#include <libdeflate.h>

#include "base/pr_bytes.h"
#include "image/exr/pr_exr_bmi.h"

enum {
    LETTERS = 288,
    DISTANCES = 32,
    LONGEST = 15,
    LETTER_BITS = 12, /* that are looked up at once */
    DISTANCE_BITS = 9,

    SCOUTS = 4,
    BURST = 4, /* this many codes from the table fit in the bits that `peek` gives */
    BURSTS = 256,
    TRIP = BURST * BURSTS,           /* tokens that a scout reads */
    REACH = TRIP * LETTER_BITS + 64, /* bits that it can cover with literals from the table */
    LEAST_SIZE = 16 << 10,           /* of a stream; shorter ones do not repay the tables */
};

#define INLINE static inline __attribute__((always_inline))

/* What a code stands for. A match's length or distance is `value` plus the bits that follow the code. */
typedef struct Entry {
    uint8_t size;      /* in bits, with those that follow; 0 in a table, where the code is too long for it */
    uint8_t code_size; /* without them */
    uint16_t value;
} Entry;

/* The values of letters. A literal is itself, and a length has MATCH added. A burst of literals adds up to
 * less than any other letter. */
enum { END_OF_BLOCK = 256 * BURST, WRONG, STOPPED, MATCH };

typedef struct Code {
    Entry table[1 << LETTER_BITS], sorted[LETTERS];
    uint16_t counts[LONGEST + 1];
} Code;

typedef struct Token {
    uint32_t letter, distance;
    uint32_t end; /* the bit after it */
} Token;

typedef struct Scout {
    uint8_t literals[TRIP + PR_EXR_SLACK]; /* a byte for each token */
    uint32_t marks[BURSTS + 1];            /* the bit where each burst starts, and where the last ends */
    struct {
        Token token;
        uint32_t index;
    } others[TRIP]; /* the tokens that are no literals */
    size_t other_count;
} Scout;

typedef struct Inflater {
    const uint8_t *input;
    uint32_t at, bit_count;
    uint8_t *start, *to, *end;
    Code letters, distances;
    Scout scouts[SCOUTS];
} Inflater;

typedef enum Progress { GOING, BLOCK_ENDED, FAILED } Progress;

/* At least 57 bits from bit `at` on. */
INLINE uint64_t peek(const uint8_t *bytes, uint32_t at) {
    return prLoad64(bytes + at / 8, PR_LITTLE_ENDIAN) >> at % 8;
}

INLINE uint32_t take(Inflater *inflater, uint32_t count) {
    uint64_t bits = inflater->at <= inflater->bit_count ? peek(inflater->input, inflater->at) : 0;
    inflater->at += count;
    return bits & ((1u << count) - 1);
}

/* These give a symbol's value, and as `size` the number of bits that follow its code. */
typedef Entry Meaning(uint32_t symbol);

static Entry meaningOfLength(uint32_t symbol) {
    return (Entry){.value = (uint16_t)symbol};
}

static Entry meaningOfLetter(uint32_t symbol) {
    if (symbol <= 256 || symbol > 285)
        return (Entry){.value = symbol < 256 ? (uint16_t)symbol : symbol == 256 ? END_OF_BLOCK : WRONG};
    uint32_t rank = symbol - 257, extra = rank < 8 || rank == 28 ? 0 : rank / 4 - 1;
    uint32_t length = rank == 28 ? 258 : 3 + (rank < 8 ? rank : (4 + rank % 4) << extra);
    return (Entry){(uint8_t)extra, 0, (uint16_t)(MATCH + length)};
}

/* The two symbols that no stream may use get the distance 0. */
static Entry meaningOfDistance(uint32_t symbol) {
    uint32_t extra = symbol < 4 ? 0 : symbol / 2 - 1;
    uint32_t distance = 1 + (symbol < 4 ? symbol : (2 + symbol % 2) << extra);
    return symbol < 30 ? (Entry){(uint8_t)extra, 0, (uint16_t)distance} : (Entry){0};
}

/* False unless the code is complete. The table doubles with each length, which repeats the shorter codes. */
INLINE bool buildCode(Code *code, const uint8_t *lengths, uint32_t count, Meaning *meaning,
                      uint32_t table_bits) {
    uint32_t places[LONGEST + 2] = {0}, room = 0;
    memset(code->counts, 0, sizeof code->counts);
    for (size_t i = 0; i < count; i++)
        code->counts[lengths[i]]++;
    for (size_t length = 1; length <= LONGEST; length++) {
        places[length + 1] = places[length] + code->counts[length];
        room += (uint32_t)code->counts[length] << (LONGEST - length);
    }
    if (room != 1 << LONGEST)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Entry entry = meaning(i);
        if (lengths[i])
            code->sorted[places[lengths[i]]++] = (Entry){entry.size + lengths[i], lengths[i], entry.value};
    }
    code->table[0] = (Entry){.value = WRONG};
    for (uint32_t length = 1, size = 1, reversed = 0, place = 0; length <= table_bits; length++, size *= 2) {
        memcpy(code->table + size, code->table, size * sizeof *code->table);
        for (; place < places[length]; place++) {
            code->table[reversed] = code->sorted[place];
            /* Adds one, with the carry going down to the highest bit that is 0. */
            uint32_t bit = 0x80000000u >> __builtin_clz((reversed ^ (2 * size - 1)) | 1);
            reversed = (reversed & (bit - 1)) | bit;
        }
    }
    return true;
}

static __attribute__((cold)) const Entry *findLongCode(const Code *code, uint64_t bits) {
    uint32_t place = 0, rank = bits & 1; /* among the codes of one length */
    for (uint32_t length = 1; rank >= code->counts[length]; length++) {
        place += code->counts[length];
        rank = 2 * (rank - code->counts[length]) + (uint32_t)(bits >> length & 1);
    }
    return &code->sorted[place + rank];
}

INLINE const Entry *findCode(const Code *code, uint64_t bits, uint32_t table_bits) {
    const Entry *entry = &code->table[bits & ((1u << table_bits) - 1)];
    return entry->size ? entry : findLongCode(code, bits);
}

INLINE uint32_t valueOf(const Entry *entry, uint64_t bits) {
    return entry->value + (uint32_t)((bits & ((UINT64_C(1) << entry->size) - 1)) >> entry->code_size);
}

static bool buildCodes(Inflater *inflater, const uint8_t *lengths, uint32_t letters, uint32_t distances) {
    return buildCode(&inflater->letters, lengths, letters, meaningOfLetter, LETTER_BITS) &&
           buildCode(&inflater->distances, lengths + letters, distances, meaningOfDistance, DISTANCE_BITS);
}

static bool makeFixedCodes(Inflater *inflater) {
    uint8_t lengths[LETTERS + DISTANCES];
    for (size_t i = 0; i < sizeof lengths; i++)
        lengths[i] = i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < LETTERS ? 8 : 5;
    return buildCodes(inflater, lengths, LETTERS, DISTANCES);
}

/* Reads the codes of a dynamic block. */
static bool readCodes(Inflater *inflater) {
    static const uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    uint8_t lengths[LETTERS + DISTANCES] = {0};
    uint32_t letters = take(inflater, 5) + 257, all = letters + take(inflater, 5) + 1;
    for (size_t i = 0, count = take(inflater, 4) + 4; i < count; i++)
        lengths[order[i]] = (uint8_t)take(inflater, 3);
    if (!buildCode(&inflater->distances, lengths, sizeof order, meaningOfLength, 7))
        return false;
    for (size_t i = 0, count; i < all; i += count) {
        const Entry *entry = findCode(&inflater->distances, take(inflater, 7), 7);
        uint32_t symbol = entry->value;
        inflater->at -= 7 - entry->size;
        count = 1;
        lengths[i] = (uint8_t)symbol;
        if (symbol < 16)
            continue;
        count = symbol < 18 ? 3 + take(inflater, symbol - 14) : 11 + take(inflater, 7);
        if (count > all - i || (symbol == 16 && i == 0))
            return false;
        memset(lengths + i, symbol == 16 ? lengths[i - 1] : 0, count);
    }
    return buildCodes(inflater, lengths, letters, all - letters);
}

/* The token at bit `at`, which `bits` starts with. It takes at most 48 of them. */
INLINE Token readToken(const Inflater *inflater, uint64_t bits, uint32_t at) {
    const Entry *letter = findCode(&inflater->letters, bits, LETTER_BITS);
    if (letter->value < MATCH)
        return (Token){letter->value, 0, at + letter->size};
    uint64_t rest = bits >> letter->size;
    const Entry *distance = findCode(&inflater->distances, rest, DISTANCE_BITS);
    return (Token){valueOf(letter, bits), valueOf(distance, rest), at + letter->size + distance->size};
}

/* Writes up to 31 bytes past `length`. */
INLINE void copyMatch(uint8_t *to, size_t length, size_t distance) {
    const uint8_t *end = to + length;
    if (distance == 1) {
        uint8_t value = to[-1];
        for (; to < end; to += 32)
            memset(to, value, 32);
    } else if (distance >= 16) {
        for (; to < end; to += 32) {
            memcpy(to, to - distance, 16);
            memcpy(to + 16, to + 16 - distance, 16);
        }
    } else {
        /* Only the first `distance` bytes of a copy are right, but then twice as many repeat. */
        for (const uint8_t *from = to - distance; to < end;
             to += distance, distance += distance < 16 ? distance : 0) {
            uint8_t piece[32];
            memcpy(piece, from, sizeof piece);
            memcpy(to, piece, sizeof piece);
        }
    }
}

INLINE Progress writeToken(const Inflater *inflater, Token token, uint8_t **to) {
    size_t room = (size_t)(inflater->end - *to), length = token.letter - MATCH;
    if (token.letter < END_OF_BLOCK && room) {
        *(*to)++ = (uint8_t)token.letter;
        return GOING;
    }
    if (token.letter < MATCH || length > room || token.distance - 1 >= (size_t)(*to - inflater->start))
        return token.letter == END_OF_BLOCK ? BLOCK_ENDED : FAILED;
    copyMatch(*to, length, token.distance);
    *to += length;
    return GOING;
}

/* Decodes token by token, until bit `stop` is reached or passed. */
INLINE Progress walk(Inflater *inflater, uint32_t stop) {
    const uint8_t *input = inflater->input;
    uint8_t *to = inflater->to;
    uint32_t at = inflater->at;
    uint64_t bits = peek(input, at) | peek(input, at + 32) << 32;
    Progress progress = GOING;
    while (at < stop && progress == GOING) {
        Token token = readToken(inflater, bits, at);
        /* The bits that come next are fetched while this token is looked up, and not after it. */
        bits = bits >> (token.end - at) | peek(input, at + 64) << (64 - (token.end - at));
        progress = writeToken(inflater, token, &to);
        at = token.end;
    }
    inflater->at = at;
    inflater->to = to;
    return progress;
}

/* Reads a burst that has more than literals from the table, and gives the bit after it. A scout that comes so
 * near the end that the rest of its trip could leave the input is stopped in front of the token. */
INLINE uint32_t readMixedBurst(const Inflater *inflater, Scout *scout, uint32_t at, uint32_t first) {
    for (uint32_t index = first; index < first + BURST; index++) {
        Token token = readToken(inflater, peek(inflater->input, at), at);
        if (token.end + (TRIP - index) * LETTER_BITS > inflater->bit_count)
            token = (Token){STOPPED, .end = at};
        scout->literals[index] = (uint8_t)token.letter;
        scout->others[scout->other_count].token = token;
        scout->others[scout->other_count].index = index;
        scout->other_count += token.letter >= END_OF_BLOCK;
        at = token.end;
    }
    return at;
}

/* The scouts take turns, a burst each, and the processor overlaps their work. A burst is first taken to be
 * all literals. The sum of its entries then tells whether it was, and how many bits it took. */
INLINE void sendScouts(Inflater *inflater, uint32_t spacing) {
    const uint8_t *input = inflater->input;
    const Entry *table = inflater->letters.table;
    uint32_t at[SCOUTS];
    for (uint32_t s = 0; s < SCOUTS; s++) {
        inflater->scouts[s].marks[0] = at[s] = inflater->at + s * spacing;
        inflater->scouts[s].other_count = 0;
    }
    for (size_t first = 0; first < TRIP; first += BURST) {
#pragma GCC unroll 4
        for (size_t s = 0; s < SCOUTS; s++) {
            Scout *scout = &inflater->scouts[s];
            uint64_t bits = peek(input, at[s]);
            uint32_t sum = 0;
#pragma GCC unroll 4
            for (size_t i = 0; i < BURST; i++) {
                uint32_t entry =
                    prLoad32((const uint8_t *)&table[bits % (1 << LETTER_BITS)], PR_LITTLE_ENDIAN);
                bits >>= entry & 63;
                sum += entry;
                scout->literals[first + i] = (uint8_t)(entry >> 16);
            }
            if (__builtin_expect(sum < END_OF_BLOCK << 16, 1))
                at[s] += sum & 255;
            else
                at[s] = readMixedBurst(inflater, scout, at[s], (uint32_t)first);
            scout->marks[first / BURST + 1] = at[s];
        }
    }
}

/* Writes all that a scout found from token `index` on. */
INLINE Progress takeOver(Inflater *inflater, const Scout *scout, size_t index) {
    for (size_t i = 0; i <= scout->other_count; i++) {
        size_t stop = i < scout->other_count ? scout->others[i].index : TRIP;
        if (stop < index)
            continue;
        if (stop - index > (size_t)(inflater->end - inflater->to))
            return FAILED;
        for (size_t done = 0; index + done < stop; done += 32)
            memcpy(inflater->to + done, scout->literals + index + done, 32);
        inflater->to += stop - index;
        if (stop == TRIP)
            break;
        Token token = scout->others[i].token;
        inflater->at = token.end;
        if (token.letter == STOPPED)
            return GOING;
        Progress progress = writeToken(inflater, token, &inflater->to);
        if (progress != GOING)
            return progress;
        index = stop + 1;
    }
    inflater->at = scout->marks[BURSTS];
    return GOING;
}

/* Walks from mark to mark until it stands on one. */
INLINE Progress follow(Inflater *inflater, const Scout *scout) {
    for (size_t burst = 0; burst < BURSTS; burst++) {
        Progress progress = walk(inflater, scout->marks[burst]);
        if (progress != GOING)
            return progress;
        if (inflater->at == scout->marks[burst])
            return takeOver(inflater, scout, burst * BURST);
    }
    return GOING;
}

/* Gives the bits that TRIP literals are likely to take, or 0 if more than one token in eight is likely to be
 * something else. Those cost a scout more than it saves. A code's length tells how likely it is. */
static uint32_t firstSpacing(const Code *letters) {
    uint32_t share = 0, bits = 0;
    const Entry *entry = letters->sorted;
    for (uint32_t length = 1; length <= LETTER_BITS; length++)
        for (const Entry *end = entry + letters->counts[length]; entry < end; entry++) {
            uint32_t chance = (uint32_t)(entry->value < END_OF_BLOCK) << (LETTER_BITS - length);
            share += chance;
            bits += chance * length;
        }
    return 8 * share >= 7 << LETTER_BITS ? bits * TRIP / share : 0;
}

INLINE bool inflateCodes(Inflater *inflater) {
    Progress progress = GOING;
    for (uint32_t spacing = firstSpacing(&inflater->letters);
         spacing && progress == GOING &&
         inflater->at + (SCOUTS - 1) * spacing + REACH <= inflater->bit_count;) {
        sendScouts(inflater, spacing);
        uint32_t shortest = UINT32_MAX;
        for (const Scout *scout = inflater->scouts; scout < inflater->scouts + SCOUTS; scout++) {
            progress = progress == GOING ? follow(inflater, scout) : progress;
            shortest = PR_MIN(shortest, scout->marks[BURSTS] - scout->marks[0]);
        }
        spacing = shortest - shortest / 32; /* trips overlap a little, since a gap has to be walked */
    }
    return (progress == GOING ? walk(inflater, inflater->bit_count) : progress) == BLOCK_ENDED;
}

static bool inflateCodesAnywhere(Inflater *inflater) {
    return inflateCodes(inflater);
}

PR_WITH_BMI static bool inflateCodesWithBmi(Inflater *inflater) {
    return inflateCodes(inflater);
}

static bool copyStored(Inflater *inflater) {
    inflater->at = (uint32_t)prRoundUp(inflater->at, 8);
    uint32_t size = take(inflater, 16), complement = take(inflater, 16);
    if (size + complement != 0xffff || inflater->at + 8 * size > inflater->bit_count ||
        size > inflater->end - inflater->to)
        return false;
    memcpy(inflater->to, inflater->input + inflater->at / 8, size);
    inflater->to += size;
    inflater->at += 8 * size;
    return true;
}

bool prExrInflateGrain(PrExrBytes packed, uint8_t *to, size_t size, PrExrScratch *scratch) {
    enum { STORED, FIXED, DYNAMIC, MOST_SIZE = 1 << 28 }; /* bits are counted in 32 bits */
    if (packed.size < LEAST_SIZE || packed.size > MOST_SIZE)
        return false;
    uint32_t header = prLoad16(packed.data, PR_BIG_ENDIAN);
    Inflater *inflater = prExrRoom(&scratch->tables, sizeof *inflater);
    if (!inflater || (header & 0x8f20) != 0x0800 || header % 31)
        return false;
    bool (*inflate_codes)(Inflater *) = prHasBmi() ? inflateCodesWithBmi : inflateCodesAnywhere;
    inflater->input = packed.data;
    inflater->at = 16;
    inflater->bit_count = 8 * (uint32_t)(packed.size - 4);
    inflater->start = inflater->to = to;
    inflater->end = to + size;
    for (bool last = false; !last;) {
        last = take(inflater, 1);
        uint32_t kind = take(inflater, 2);
        bool has_codes = kind == FIXED ? makeFixedCodes(inflater) : kind == DYNAMIC && readCodes(inflater);
        if (!(kind == STORED ? copyStored(inflater) : has_codes && inflate_codes(inflater)))
            return false;
    }
    return inflater->at <= inflater->bit_count && inflater->to == inflater->end &&
           prLoad32(packed.data + prCeilDiv(inflater->at, 8), PR_BIG_ENDIAN) ==
               libdeflate_adler32(1, to, size);
}
