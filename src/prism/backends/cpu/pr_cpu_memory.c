/* Memory for surfaces, and reading past their edges. */
#include "backends/cpu/pr_cpu.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

PrStatus prCpuReserve(PrCpuMemory *memory, size_t bytes, PrError *error) {
    if (bytes <= memory->bytes)
        return PR_OK;
    /* It takes more than is asked for. Memory that grew once will grow again as windows move, and pages cost
     * nothing until they are touched. */
    size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : PR_CACHE_LINE;
    size_t size = prRoundUp(memory->data ? bytes + bytes / 4 : bytes, alignment);
    free(memory->data);
    memory->data = aligned_alloc(alignment, size);
    memory->bytes = memory->data ? size : 0;
    if (!memory->data)
        return prFail(error, PR_ERROR_OUT_OF_MEMORY, "out of memory for %zu MB of images", size >> 20);
    if (alignment == HUGE_PAGE)
        madvise(memory->data, size, MADV_HUGEPAGE);
    return PR_OK;
}

/* Fills `count` pixels with the one at (x, y), if the surface has a column x. */
static void repeatPixel(const PrPixels *surface, int32_t x, int32_t y, uint8_t *to, int32_t count) {
    if (count <= 0 || x < surface->rect.x0 || x >= surface->rect.x1)
        return;
    size_t done = prPixelSize(surface->type), bytes = (size_t)count * done;
    memcpy(to, prPixelAt(surface, x, y), done);
    for (; done < bytes; done *= 2)
        memcpy(to + done, to, PR_MIN(done, bytes - done));
}

const void *prCpuRow(const PrPixels *surface, PrRect edge_clamp, int32_t x, int32_t y, int32_t count,
                     void *spare) {
    PrRect rect = surface->rect;
    size_t size = prPixelSize(surface->type);
    y = PR_CLAMP(y, edge_clamp.y0, edge_clamp.y1 - 1);
    if (y < rect.y0 || y >= rect.y1)
        return memset(spare, 0, (size_t)count * size);
    int32_t first = PR_MAX(x, PR_MAX(edge_clamp.x0, rect.x0)),
            end = PR_MIN(x + count, PR_MIN(edge_clamp.x1, rect.x1));
    if (end - first == count)
        return prPixelAt(surface, x, y);

    uint8_t *row = memset(spare, 0, (size_t)count * size);
    if (first < end)
        memcpy(row + (size_t)(first - x) * size, prPixelAt(surface, first, y), (size_t)(end - first) * size);
    int32_t before = PR_MIN(edge_clamp.x0 - x, count), after = PR_CLAMP(edge_clamp.x1 - x, 0, count);
    repeatPixel(surface, edge_clamp.x0, y, row, before);
    repeatPixel(surface, edge_clamp.x1 - 1, y, row + (size_t)after * size, count - after);
    return row;
}
