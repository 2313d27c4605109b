/* Keeps each thread's working memory for the EXR codecs. */
#include "image/exr/pr_exr_scratch.h"

#include <libdeflate.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_key_t scratch_key;
static bool has_scratch_key;

static void destroyScratch(void *object) {
    PrExrScratch *scratch = object;
    PrExrBuffer buffers[] = {scratch->packed,  scratch->predicted, scratch->raw,  scratch->tables,
                             scratch->symbols, scratch->rows,      scratch->band, scratch->output};
    for (size_t i = 0; i < PR_COUNT(buffers); i++)
        free(buffers[i].items);
    libdeflate_free_decompressor(scratch->inflater);
    libdeflate_free_compressor(scratch->deflater);
    free(scratch->fast_deflater);
    free(scratch);
}

static void createScratchKey(void) {
    has_scratch_key = pthread_key_create(&scratch_key, destroyScratch) == 0;
}

PrExrScratch *prExrScratch(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, createScratchKey);
    if (!has_scratch_key)
        return NULL;
    PrExrScratch *scratch = pthread_getspecific(scratch_key);
    if (!scratch && (scratch = calloc(1, sizeof *scratch)) &&
        pthread_setspecific(scratch_key, scratch) != 0) {
        free(scratch);
        return NULL;
    }
    return scratch;
}

PrStatus prExrDamaged(PrRect rect, PrError *error) {
    return prFail(error, PR_ERROR_BAD_FILE, "the pixels from line %d on are damaged", rect.y0);
}

bool prExrIsFullySampled(const PrExrPart *part) {
    for (size_t i = 0; i < part->channel_count; i++)
        if (part->channels[i].x_sampling != 1 || part->channels[i].y_sampling != 1)
            return false;
    return true;
}
