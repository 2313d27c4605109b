/* What a frame asks of the render that it belongs to. */
#include "render/pr_render_state.h"

bool prRenderCanceled(const PrRender *render) {
    return render->desc->canceled && render->desc->canceled(render->desc->user);
}

PrStatus prRenderWaitForTurn(PrRender *render, size_t index, PrError *error) {
    pthread_mutex_lock(&render->lock);
    while (render->first_open < index && render->lost.status == PR_OK)
        pthread_cond_wait(&render->frame_ended, &render->lock);
    PrStatus status =
        render->lost.status == PR_OK ? PR_OK : prFail(error, PR_ERROR_DEVICE, "%s", render->lost.message);
    pthread_mutex_unlock(&render->lock);
    return status;
}
