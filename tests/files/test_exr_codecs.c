/* Prism's own coders for EXR chunks, judged by OpenEXR and libdeflate. */
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>

#include "image/exr/pr_exr_codec.h"
#include "image/exr/pr_exr_dwa.h"
#include "image/exr/pr_exr_grain.h"
#include "image/exr/pr_exr_huffman.h"
#include "image/exr/pr_exr_inflate.h"
#include "image/exr/pr_exr_library.h"
#include "image/exr/pr_exr_piz.h"
#include "image/pr_samples.h"
#include "support/test.h"
#include "support/test_random.h"

static PrError error;

/* Exactly as much room as the coders may use, so that the sanitizers see any more. */
static uint8_t *withSlack(const uint8_t *bytes, size_t size) {
    uint8_t *copy = calloc(size + PR_EXR_SLACK, 1);
    assert_non_null(copy);
    return bytes ? memcpy(copy, bytes, size) : copy;
}

typedef struct Chunk {
    PrExrChannel channels[8];
    PrExrPart part;
    PrRect rect;
    size_t size;
    uint8_t *raw, *packed, *decoded;
} Chunk;

/* Most of the channels of two layers, of any type, with waves, `grain` and flat stretches. */
static void makeChunk(Chunk *chunk, PrExrCompression compression, PrRect rect, float grain) {
    static const char *const names[] = {"A", "B", "G", "R", "Y", "a.B", "a.G", "a.R"};
    *chunk = (Chunk){.part = {.channels = chunk->channels, .compression = compression}, .rect = rect};
    for (size_t i = 0; i < PR_COUNT(names); i++)
        if (i == 2 || randomBelow(5))
            chunk->channels[chunk->part.channel_count++] = (PrExrChannel){
                names[i], randomBelow(3) ? PR_EXR_HALF : (PrExrType)randomBelow(3), 1, 1, !randomBelow(4)};
    chunk->part.tiled = rect.y1 > 32; /* no chunk of lines is higher */
    chunk->size = prExrRawSize(&chunk->part, rect);
    chunk->packed = malloc(chunk->size);
    chunk->decoded = withSlack(NULL, chunk->size);
    uint8_t *at = chunk->raw = malloc(chunk->size);
    for (int y = 0; y < rect.y1; y++)
        for (size_t c = 0; c < chunk->part.channel_count; c++)
            for (int x = 0; x < rect.x1; x++) {
                float wave = 0.6f + 0.7f * sinf(0.05f * (float)(x + 3 * y) + (float)c);
                float value = x % 200 > 120 ? 1 : wave + grain * (float)randomBelow(1 << 20) / (1 << 20);
                bool half = chunk->channels[c].type == PR_EXR_HALF;
                prSamplesConvert(at, half ? PR_SAMPLE_HALF : PR_SAMPLE_FLOAT, &value, PR_SAMPLE_FLOAT, 1);
                at += half ? 2 : 4;
            }
}

static void freeChunk(Chunk *chunk) {
    free(chunk->raw);
    free(chunk->packed);
    free(chunk->decoded);
}

static size_t compress(Chunk *chunk, bool by_openexr) {
    size_t size = chunk->size;
    if (by_openexr)
        assert_ok(prExrLibraryCompress(&chunk->part, chunk->rect, prExrDwaLevel(NAN), chunk->raw,
                                       chunk->packed, &size, &error));
    else
        assert_ok(prExrCompress(&chunk->part, chunk->rect, NAN, (PrExrBytes){chunk->raw, size},
                                prExrScratch(), chunk->packed, &size, &error));
    return size;
}

static void decompressByOpenExr(Chunk *chunk, size_t size) {
    PrExrBytes packed = {chunk->packed, size};
    assert_ok(prExrLibraryDecompress(&chunk->part, chunk->rect, packed, chunk->decoded, &error));
}

static PrStatus decompressPiz(Chunk *chunk, size_t size) {
    uint8_t *packed = withSlack(chunk->packed, size);
    PrStatus status = prExrPizDecompress(&chunk->part, chunk->rect, (PrExrBytes){packed, size},
                                         chunk->decoded, prExrScratch(), &error);
    free(packed);
    return status;
}

/* The wide chunks have floats with more than 2^14 different halves, which changes the wavelet. */
TEST(pizIsExactBothWaysWithOpenExr) {
    size_t shrunk = 0;
    random_state = 1;
    for (int round = 0; round < 60; round++) {
        Chunk chunk;
        int32_t width = round % 10 ? 1 + (int32_t)randomBelow(400) : 1500 + round;
        makeChunk(&chunk, PR_EXR_PIZ, prRect(0, 0, width, 1 + (int32_t)randomBelow(70)),
                  round % 2 ? 0 : 0.02f);
        size_t ours = compress(&chunk, false);
        if (ours < chunk.size) {
            decompressByOpenExr(&chunk, ours);
            assert_memory_equal(chunk.decoded, chunk.raw, chunk.size);
            shrunk++;
        }
        size_t theirs = compress(&chunk, true);
        assert_true((double)ours <= 1.02 * (double)theirs + 16);
        if (theirs < chunk.size) {
            memset(chunk.decoded, 0, chunk.size);
            assert_ok(decompressPiz(&chunk, theirs));
            assert_memory_equal(chunk.decoded, chunk.raw, chunk.size);
        }
        freeChunk(&chunk);
    }
    assert_true(shrunk > 40);
}

/* PIZ has no checksum, so some damage only changes the pixels. */
TEST(damagedPizIsRefusedOrDecodedWithinBounds) {
    random_state = 2;
    Chunk chunk;
    makeChunk(&chunk, PR_EXR_PIZ, prRect(0, 0, 200, 32), 0);
    size_t size = compress(&chunk, true), refused = 0;
    for (int round = 0; round < 500; round++) {
        size_t at = randomBelow(round % 2 ? 40 : (uint32_t)size);
        uint8_t before = chunk.packed[at];
        chunk.packed[at] ^= (uint8_t)(1 + randomBelow(255));
        refused += decompressPiz(&chunk, size) == PR_ERROR_BAD_FILE;
        chunk.packed[at] = before;
        assert_fails(decompressPiz(&chunk, randomBelow((uint32_t)size)), PR_ERROR_BAD_FILE, "damaged");
    }
    assert_true(refused > 50);
    freeChunk(&chunk);
}

/* Counts that grow like Fibonacci's numbers would give Huffman's rarest symbol a code of 29 bits. */
TEST(huffmanCodesStayShortEnoughForTheEncoder) {
    enum { SYMBOLS = 29, COUNT = 2178307 };
    uint16_t *values = malloc(2 * (size_t)COUNT), *decoded = (uint16_t *)withSlack(NULL, 2 * (size_t)COUNT);
    size_t done = 0, size = 2 * (size_t)COUNT;
    for (size_t symbol = 0, count = 1, next = 2; symbol < SYMBOLS;
         symbol++, next += count, count = next - count)
        for (size_t i = 0; i < count; i++)
            values[done++ * 1346269 % COUNT] =
                (uint16_t)(65535 - 300 * symbol); /* spread, so as to make no runs */
    assert_int_equal(done, COUNT);
    uint8_t *stream = withSlack(NULL, size);
    PrExrHuffman *huffman = malloc(sizeof *huffman);
    assert_true(prExrHuffmanEncode(values, COUNT, stream, &size, prExrScratch()));
    assert_true(prExrHuffmanOpen((PrExrBytes){stream, size}, huffman));
    assert_true(huffman->longest <= 27);
    assert_true(prExrHuffmanDecode(huffman, decoded, COUNT));
    assert_memory_equal(decoded, values, 2 * (size_t)COUNT);
    free(huffman), free(stream), free(decoded), free(values);
}

/* The sum of the squared errors of the lossy channels. The others must be exact. */
static double dwaError(Chunk *chunk, size_t size) {
    PrExrDwaPlan plan;
    assert_true(prExrDwaPlan(&chunk->part, &plan));
    decompressByOpenExr(chunk, size);
    double sum = 0;
    for (size_t at = 0, c = 0; at < chunk->size; c = (c + 1) % chunk->part.channel_count) {
        PrSampleType type = chunk->channels[c].type == PR_EXR_HALF ? PR_SAMPLE_HALF : PR_SAMPLE_FLOAT;
        size_t end = at + prExrLineSize(&chunk->channels[c], chunk->rect, 0);
        if (plan.schemes[c] != PR_DWA_COSINE)
            assert_memory_equal(chunk->decoded + at, chunk->raw + at, end - at);
        for (; at < end; at += prSampleSize(type)) {
            float got, wanted;
            prSamplesConvert(&got, PR_SAMPLE_FLOAT, chunk->decoded + at, type, 1);
            prSamplesConvert(&wanted, PR_SAMPLE_FLOAT, chunk->raw + at, type, 1);
            sum += pow(got - wanted, 2);
        }
    }
    return sum;
}

TEST(dwaIsAsSmallAndAsTrueAsOpenExrs) {
    double sizes[2] = {0}, errors[2] = {0};
    random_state = 3;
    for (int round = 0; round < 40; round++) {
        Chunk chunk;
        PrRect rect = prRect(0, 0, 100 + (int32_t)randomBelow(200), 3 + (int32_t)randomBelow(30));
        makeChunk(&chunk, PR_EXR_DWAA, rect, round % 2 ? 0 : 0.02f);
        chunk.part.tiled = round % 4 < 2;
        for (int by_openexr = 0; by_openexr < 2; by_openexr++) {
            size_t size = compress(&chunk, by_openexr);
            assert_true(size < chunk.size);
            sizes[by_openexr] += (double)size;
            errors[by_openexr] += dwaError(&chunk, size);
        }
        freeChunk(&chunk);
    }
    assert_true(sizes[0] <= 1.03 * sizes[1]);
    assert_true(sqrt(errors[0]) <= 1.03 * sqrt(errors[1]));
}

TEST(dwaLeavesLayersOfDoubtfulOrderToOpenExr) {
    static const char *const names[] = {"Albedo.B", "Albedo.G", "Albedo.R", "B", "G", "R"};
    PrExrChannel channels[PR_COUNT(names)];
    for (size_t i = 0; i < PR_COUNT(names); i++)
        channels[i] = (PrExrChannel){names[i], PR_EXR_HALF, 1, 1};
    PrExrPart part = {.channels = channels, .channel_count = 6, .compression = PR_EXR_DWAB};
    PrExrDwaPlan plan;
    assert_false(prExrDwaPlan(&part, &plan));
    part.channel_count = 5;
    assert_true(prExrDwaPlan(&part, &plan));
    assert_int_equal(plan.group_count, 3);
}

enum { BYTES = 150000 };

/* Noise of `spread` values. One time in `rarity`, up to `longest` bytes repeat from up to `farthest` back. */
static uint8_t *makeBytes(uint32_t spread, uint32_t rarity, uint32_t longest, uint32_t farthest) {
    uint8_t *bytes = malloc(BYTES);
    for (size_t at = 0; at < BYTES;) {
        size_t back = 1 + randomBelow(farthest),
               count = randomBelow(rarity) || back > at ? 0 : randomBelow(longest);
        for (; count > 0 && at + 1 < BYTES; count--, at++)
            bytes[at] = bytes[at - back];
        bytes[at++] = (uint8_t)(randomBelow(spread) + randomBelow(spread));
    }
    return bytes;
}

/* Checks that whatever is accepted is what libdeflate gives. */
static bool inflates(const uint8_t *stream, size_t size) {
    uint8_t *packed = withSlack(stream, size), *got = withSlack(NULL, BYTES), *wanted = malloc(BYTES);
    bool accepted = prExrInflateGrain((PrExrBytes){packed, size}, got, BYTES, prExrScratch());
    if (accepted) {
        struct libdeflate_decompressor *judge = libdeflate_alloc_decompressor();
        assert_int_equal(libdeflate_zlib_decompress(judge, packed, size, wanted, BYTES, NULL),
                         LIBDEFLATE_SUCCESS);
        assert_memory_equal(got, wanted, BYTES);
        libdeflate_free_decompressor(judge);
    }
    free(packed), free(got), free(wanted);
    return accepted;
}

TEST(inflateAgreesWithLibdeflate) {
    static const uint32_t kinds[][4] = {{100, 200, 600, 30000}, {8, 500, 20, 20},  {128, 30, 40, 40},
                                        {60, 4, 10, 3000},      {256, 9999, 9, 1}, {20, 50, 300, 2}};
    uint8_t *stream = malloc(2 * (size_t)BYTES);
    random_state = 4;
    for (size_t i = 0; i < 2 * PR_COUNT(kinds); i++) {
        const uint32_t *kind = kinds[i / 2];
        uint8_t *bytes = makeBytes(kind[0], kind[1], kind[2], kind[3]);
        struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(i % 2 ? 6 : 1);
        size_t size = libdeflate_zlib_compress(deflater, bytes, BYTES, stream, 2 * (size_t)BYTES);
        assert_true(inflates(stream, size));
        for (int round = 0; round < 30; round++) {
            size_t at = randomBelow(round % 2 ? 100 : (uint32_t)size);
            uint8_t flip = (uint8_t)(1 << randomBelow(8));
            stream[at] ^= flip;
            inflates(stream, size);
            stream[at] ^= flip;
            assert_false(inflates(stream, size - 1 - randomBelow(round % 2 ? 8 : (uint32_t)size - 1)));
        }
        libdeflate_free_compressor(deflater);
        free(bytes);
    }
    free(stream);
}

/* From bytes with hardly a run to calm ones, whose runs have every length. */
TEST(grainIsReadByLibdeflate) {
    static const uint32_t kinds[][3] = {{60, 300, 100}, {3, 2, 12}, {3, 2, 60}, {100, 1, 700}, {2, 1, 9000}};
    uint8_t *stream = malloc(BYTES), *got = malloc(BYTES);
    struct libdeflate_decompressor *judge = libdeflate_alloc_decompressor();
    random_state = 5;
    for (size_t i = 0; i < 4 * PR_COUNT(kinds); i++) {
        uint8_t *bytes = makeBytes(kinds[i / 4][0], kinds[i / 4][1], kinds[i / 4][2], 1);
        size_t count = i % 2 ? BYTES - randomBelow(200) : 4096 + randomBelow(4096);
        size_t size = prExrDeflateGrain(bytes, count, stream);
        assert_int_equal(libdeflate_zlib_decompress(judge, stream, size, got, count, NULL),
                         LIBDEFLATE_SUCCESS);
        assert_memory_equal(got, bytes, count);
        free(bytes);
    }
    libdeflate_free_decompressor(judge);
    free(stream), free(got);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pizIsExactBothWaysWithOpenExr),
        cmocka_unit_test(damagedPizIsRefusedOrDecodedWithinBounds),
        cmocka_unit_test(huffmanCodesStayShortEnoughForTheEncoder),
        cmocka_unit_test(dwaIsAsSmallAndAsTrueAsOpenExrs),
        cmocka_unit_test(dwaLeavesLayersOfDoubtfulOrderToOpenExr),
        cmocka_unit_test(inflateAgreesWithLibdeflate),
        cmocka_unit_test(grainIsReadByLibdeflate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
