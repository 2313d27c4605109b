/* Runs operations whose code comes from outside Prism. */
#include "backends/cpu/pr_cpu_external.h"

static PrStatus applyToRow(void *user, size_t index, uint32_t seat, PrError *error) {
    (void)seat;
    const PrCpuPass *work = user;
    const PrExternal *external = &work->pass->head->external;
    const PrPixels *output = &work->surfaces[work->pass->output];
    float *row = prPixelAt(output, output->rect.x0, output->rect.y0 + (int32_t)index);
    return external->apply(external->user, row, (size_t)prRectWidth(output->rect), error);
}

/* A plain pass first copies the input into the output, and so makes floats of it. */
PrStatus prCpuRunExternal(const PrCpuLevel *level, const PrCpuPass *work, PrError *error) {
    PrPass copy = *work->pass;
    copy.head = NULL;
    copy.result = copy.head_operands[0];
    PrCpuPass copying = *work;
    copying.pass = &copy;
    PR_TRY(level->run(&copying, error));
    size_t rows = (size_t)prRectHeight(work->surfaces[copy.output].rect);
    return prParallelFor(work->workers, rows, applyToRow, (void *)work, error);
}
